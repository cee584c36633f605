import { verify } from '../query/verify.js';
import { defineCommand, JSON_OPTION, PACKAGE_ARGUMENT, READ_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { print, printJson, someLines } from './shared/terminal.js';

export const VERIFY_OPTIONS = { header: { kind: 'input', help: 'The header to check' } } as const;

export default defineCommand({
  describe: "Check a package's table, checksums and dictionary, and that a header is its own",
  options: { ...PACKAGE_ARGUMENT, ...VERIFY_OPTIONS, ...JSON_OPTION, ...READ_OPTIONS },
  examples: [['opencl.bifbc --header OCLBiFImpl.h', 'Before shipping the two']],
  run({ file, header, json, llvmAs }, files) {
    const report = verify(
      openLibrary(files, file, { llvmAs }),
      header === undefined ? undefined : files.text(header, 'header'),
    );
    const verdict = report.ok ? 'ok' : `${report.problems.length} problems`;
    const gaps = report.unchecked ? `; it has no index, so could not check ${report.unchecked.join(', ')}` : '';
    const summary = `${file}: ${verdict} (${report.sections} sections; checked ${report.checked.join(', ')}${gaps})`;
    if (json) printJson(report);
    else print([...someLines(report.problems.map(({ message }) => message)), summary]);
    return report.ok ? 0 : 1;
  },
});
