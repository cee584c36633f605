import { openPackageFile } from '../../jobs/package.js';
import { defineCommand } from '../command.js';
import { PACKAGE_POSITIONAL, QUESTION_OPTIONS } from '../shared-options.js';
import { bothNames } from '../symbol-text.js';
import { print, printJson } from '../terminal.js';

export default defineCommand({
  describe: 'Show a shortest chain of references from a builtin to a symbol or a section',
  positionals: { ...PACKAGE_POSITIONAL, from: { describe: 'A name' }, to: { describe: "A name, or a section's id" } },
  options: QUESTION_OPTIONS,
  examples: [
    ['opencl.bifbc sin __FastRelaxedMath', 'How sin comes to read a flag'],
    ['opencl.bifbc _Z3sinf 12', 'Why it needs section 12; the exit status is 1 if it does not'],
  ],
  run({ file, from, to, pointerSize, json, llvmAs }, files) {
    const goal = /^\d+$/.test(to) ? Number(to) : to;
    const chain = openPackageFile(files, file, { llvmAs }).why(from, goal, { pointerSize });
    const lines = chain.map(
      (symbol, at) =>
        `${at > 0 ? '-> ' : ''}${bothNames(symbol)}  [${symbol.section === null ? 'external' : `section ${symbol.section}`}]`,
    );
    if (json) printJson({ chain });
    else print(chain.length > 0 ? lines : `${from} does not need ${goal === to ? to : `section ${to}`}`);
    return chain.length > 0 ? 0 : 1;
  },
});
