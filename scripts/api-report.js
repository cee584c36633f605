// Writes the report of the public API from the built types. With `--check`, fails instead if it is out of date.
import { extract } from './types.js';

const apiReport = {
  enabled: true,
  reportFileName: 'api-report',
  reportFolder: 'docs',
  reportTempFolder: 'build',
  // A type that an export mentions is a promise too, whether or not it has a name that users can import.
  includeForgottenExports: true,
};

const isCheck = process.argv.includes('--check');
const { succeeded, apiReportChanged } = extract({ apiReport }, !isCheck);
if (isCheck && apiReportChanged)
  console.error('The public API has changed. If that is meant, run `npm run api-report`.');
process.exitCode = succeeded ? 0 : 1;
