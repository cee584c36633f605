import { usageError } from '../base/diagnostics.js';
import { chainOf, dependenciesOf } from '../query/dependencies.js';
import { chainText } from '../query/text.js';
import { askerOf, KERNEL_QUESTION } from './deps.js';
import { argument, defineCommand, PACKAGE_ARGUMENT } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { print, printJson } from './shared/terminal.js';

export default defineCommand({
  describe: 'Show a shortest chain of references from a builtin or a kernel to a symbol or a section',
  options: {
    ...PACKAGE_ARGUMENT,
    from: { ...argument('A name; leave it out with --for'), kind: 'text' },
    to: { kind: 'text', positional: true, help: 'A name, or the id of a section' },
    ...KERNEL_QUESTION,
  },
  examples: [
    ['opencl.bifbc sin __FastRelaxedMath', 'How sin comes to read a flag'],
    ['opencl.bifbc _Z3sinf 12', 'Why it needs section 12; the exit status is 1 if it does not'],
    ['opencl.bifbc --for kernel.bc 12', 'Which call of a kernel loads that section'],
  ],
  run({ file, from, to, for: path, pointerSize, json, llvmAs }, files) {
    if (!to === !path) throw usageError(path ? 'with --for, give only what to reach' : 'the argument <to> is missing');
    const [kernel, size = 64] = path
      ? askerOf(files, { for: path, llvmAs }, { pointerSize })
      : [undefined, pointerSize];
    const library = openLibrary(files, file, { llvmAs });
    const wanted = to ?? from;
    const goal = /^\d+$/.test(wanted) ? Number(wanted) : wanted;
    const chain = chainOf(library, kernel ?? from, goal, size);
    const needs = kernel && dependenciesOf(library, kernel, size);
    const call = needs?.calls.find(({ name }) => name === chain[0]?.name);
    const isEntry = chain.length === 0 && needs?.sections.some(({ id }) => id === goal);
    if (json) printJson({ chain, call });
    else if (chain.length > 0) print(chainText(chain, call));
    else if (isEntry) print(`section ${goal} is the entry section, which every program loads`);
    else print(`${path ?? from} does not need ${goal === wanted ? wanted : `section ${goal}`}`);
    return chain.length > 0 || isEntry ? 0 : 1;
  },
});
