import { openPackageFile } from '../../jobs/package.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, LLVM_AS_OPTION, PACKAGE_POSITIONAL } from '../shared-options.js';
import { print, printJson, someLines } from '../terminal.js';

export default defineCommand({
  describe: "Check a package's table, checksums and dictionary, and that a header is its own",
  positionals: PACKAGE_POSITIONAL,
  options: { header: { type: 'string', describe: 'The header to check' }, ...JSON_OPTION, ...LLVM_AS_OPTION },
  examples: [['opencl.bifbc --header OCLBiFImpl.h', 'Before shipping the two']],
  run({ file, header, json, llvmAs }, files) {
    const report = openPackageFile(files, file, { llvmAs }).verify({ header });
    const verdict = report.ok ? 'ok' : `${report.problems.length} problems`;
    const gaps = report.unchecked ? `; it has no index, so could not check ${report.unchecked.join(', ')}` : '';
    const summary = `${file}: ${verdict} (${report.sections} sections; checked ${report.checked.join(', ')}${gaps})`;
    if (json) printJson(report);
    else print([...someLines(report.problems.map(({ message }) => message)), summary]);
    return report.ok ? 0 : 1;
  },
});
