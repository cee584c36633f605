import { BifpackError, usageError } from '../base/diagnostics.js';
import { verify } from '../query/verify.js';
import { argument, defineCommand, JSON_OPTION, READ_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { note, print, printJson, someLines } from './shared/terminal.js';

export const VERIFY_OPTIONS = { header: { kind: 'input', help: 'The header to check' } } as const;

export default defineCommand({
  describe: "Check packages' tables, checksums and dictionaries, and that a header is its package's",
  options: {
    packages: { ...argument('Packages, archives, modules, or @list files of paths'), many: 'list' },
    ...VERIFY_OPTIONS,
    ...JSON_OPTION,
    ...READ_OPTIONS,
  },
  examples: [['opencl.bifbc --header OCLBiFImpl.h', 'Before shipping the two']],
  run({ packages, header, json, llvmAs }, files) {
    const paths = files.expand(packages);
    if (header && paths.length > 1) throw usageError('--header goes with one package');
    const reports = paths.map((file) => {
      try {
        const report = verify(openLibrary(files, file, { llvmAs }), header ? files.text(header, 'header') : undefined);
        const verdict = report.ok ? 'ok' : `${report.problems.length} problems`;
        const gaps = report.unchecked ? `; it has no index, so could not check ${report.unchecked.join(', ')}` : '';
        const summary = `${file}: ${verdict} (${report.sections} sections; checked ${report.checked.join(', ')}${gaps})`;
        if (!json) print([...someLines(report.problems.map(({ message }) => message)), summary]);
        return report;
      } catch (error) {
        if (!(error instanceof BifpackError) || paths.length === 1) throw error;
        note(`bifpack: error: ${error.message}`);
        return { ok: false, problems: [{ code: error.code, message: error.message, file }] };
      }
    });
    if (json) printJson(paths.length > 1 ? reports.map((report, at) => ({ file: paths[at], ...report })) : reports[0]);
    return reports.every(({ ok }) => ok) ? 0 : 1;
  },
});
