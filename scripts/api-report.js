// Writes the report of the public API from the built types. With `--check`, fails instead if it is out of date.
import { resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const config = ExtractorConfig.prepare({
  packageJsonFullPath: resolve('package.json'),
  configObject: {
    projectFolder: resolve('.'),
    mainEntryPointFilePath: 'dist/index.d.ts',
    // Not our own settings: a user who checks libraries must find no type that `stripInternal` took away.
    compiler: {
      overrideTsconfig: {
        compilerOptions: { module: 'nodenext', types: ['node'], strict: true },
        files: ['dist/index.d.ts'],
      },
    },
    newlineKind: 'lf',
    // A type that an export mentions is a promise too, whether or not it has a name that users can import.
    apiReport: {
      enabled: true,
      reportFileName: 'api-report',
      reportFolder: 'docs',
      reportTempFolder: 'build',
      includeForgottenExports: true,
    },
    messages: { compilerMessageReporting: { default: { logLevel: 'error' } } },
  },
});

const isCheck = process.argv.includes('--check');
const { succeeded, apiReportChanged } = Extractor.invoke(config, { localBuild: !isCheck });
if (isCheck && apiReportChanged)
  console.error('The public API has changed. If that is meant, run `npm run api-report`.');
process.exitCode = succeeded ? 0 : 1;
