import { differenceOf } from '../query/diff.js';
import { differenceText } from '../query/text.js';
import { argument, defineCommand, QUESTION_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { print, printJson } from './shared/terminal.js';

export default defineCommand({
  describe: 'Show the builtins that were added, removed and changed, with sizes and reasons',
  options: { older: argument('The old package or module'), newer: argument('The new one'), ...QUESTION_OPTIONS },
  examples: [['old.bifbc new.bifbc', 'However the two were split']],
  run({ older, newer, pointerSize = 64, json, llvmAs }, files) {
    const open = (file: string) => openLibrary(files, file, { llvmAs });
    const report = differenceOf(open(older), open(newer), pointerSize);
    if (json) printJson(report);
    else print(differenceText(report));
  },
});
