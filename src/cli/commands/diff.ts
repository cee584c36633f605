import { openPackageFile } from '../../jobs/package.js';
import { defineCommand } from '../command.js';
import { QUESTION_OPTIONS } from '../shared-options.js';
import { bothNames } from '../symbol-text.js';
import { print, printJson } from '../terminal.js';

export default defineCommand({
  describe: 'Show the builtins that were added, removed and changed',
  positionals: { older: { describe: 'The old package or module' }, newer: { describe: 'The new one' } },
  options: QUESTION_OPTIONS,
  examples: [['old.bifbc new.bifbc', 'However the two were split']],
  run({ older, newer, pointerSize, json, llvmAs }, files) {
    const report = openPackageFile(files, older, { llvmAs }).diff(openPackageFile(files, newer, { llvmAs }), {
      pointerSize,
    });
    if (json) return printJson(report);
    const { added, removed, changed, unchanged } = report;
    print([
      ...added.map((symbol) => `added    ${bothNames(symbol)}`),
      ...removed.map((symbol) => `removed  ${bothNames(symbol)}`),
      ...changed.map((symbol) => `changed  ${bothNames(symbol)}`),
      `${added.length} added, ${removed.length} removed, ${changed.length} changed, ${unchanged} unchanged`,
    ]);
  },
});
