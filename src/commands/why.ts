import { chainOf } from '../query/dependencies.js';
import { argument, defineCommand, PACKAGE_ARGUMENT, QUESTION_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { bothNames } from './shared/symbol-text.js';
import { print, printJson } from './shared/terminal.js';

export default defineCommand({
  describe: 'Show a shortest chain of references from a builtin to a symbol or a section',
  options: {
    ...PACKAGE_ARGUMENT,
    from: { ...argument('A name'), kind: 'text' },
    to: { ...argument('A name, or the id of a section'), kind: 'text' },
    ...QUESTION_OPTIONS,
  },
  examples: [
    ['opencl.bifbc sin __FastRelaxedMath', 'How sin comes to read a flag'],
    ['opencl.bifbc _Z3sinf 12', 'Why it needs section 12; the exit status is 1 if it does not'],
  ],
  run({ file, from, to, pointerSize = 64, json, llvmAs }, files) {
    const goal = /^\d+$/.test(to) ? Number(to) : to;
    const chain = chainOf(openLibrary(files, file, { llvmAs }), from, goal, pointerSize);
    const lines = chain.map(
      (symbol, at) =>
        `${at > 0 ? '-> ' : ''}${bothNames(symbol)}  [${symbol.section === null ? 'external' : `section ${symbol.section}`}]`,
    );
    if (json) printJson({ chain });
    else print(chain.length > 0 ? lines : `${from} does not need ${goal === to ? to : `section ${to}`}`);
    return chain.length > 0 ? 0 : 1;
  },
});
