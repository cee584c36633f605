import { surveyPayloads } from '../../jobs/payload.js';
import { writeJsonReport } from '../../payload/json-report.js';
import { SIMD_WIDTHS } from '../../payload/layout.js';
import { PLATFORMS } from '../../payload/platforms.js';
import { textReport } from '../../payload/text-report.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, LLVM_AS_OPTION } from '../shared-options.js';
import { note, print, printRaw } from '../terminal.js';

export default defineCommand({
  describe: 'Show which operands fill the message payloads of Intel GPU calls',
  positionals: { input: { describe: "A module in IGC's IR: bitcode or .ll" } },
  options: {
    platform: {
      type: 'string',
      array: true,
      required: true,
      describe: `One or more of ${Object.keys(PLATFORMS).join(', ')}; NAME:PROPERTY=VALUE overrides a property`,
    },
    simd: { type: 'number', choices: SIMD_WIDTHS, describe: 'Show reserved bytes for this width alone' },
    function: { type: 'string', describe: 'Map the calls of this function alone' },
    ...LLVM_AS_OPTION,
    ...JSON_OPTION,
  },
  examples: [
    ['shader.bc --platform dg2 --simd 16', 'List each message with its elements'],
    ['shader.bc --platform tgl dg2 lnl --function main', 'Show where three platforms differ'],
    ['shader.bc --platform dg2:noSampleLz=true --json', 'Map for a platform with a workaround switched on'],
  ],
  run({ input, json, ...options }, files) {
    const survey = surveyPayloads(files, input, options);
    if (json) writeJsonReport(survey, printRaw);
    else print(textReport(survey));
    if (!survey.answers.some((answer) => 'error' in answer && answer.error !== 'unsupported')) return 0;
    note(`bifpack: error: ${input}: some calls are malformed; the report names their functions`);
    return 1;
  },
});
