import { listOf } from '../base/options.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import { writeJsonReport } from '../payload/json-report.js';
import { SIMD_WIDTHS, type SimdWidth } from '../payload/layout.js';
import { type Platform, PLATFORMS, resolvePlatform } from '../payload/platforms.js';
import { Survey } from '../payload/survey.js';
import { textReport } from '../payload/text-report.js';
import { argument, defineCommand, JSON_OPTION, READ_OPTIONS } from './shared/command.js';
import { note, print, printRaw } from './shared/terminal.js';

export interface PayloadOptions extends ReadOptions {
  readonly platform: Platform | readonly Platform[];
  /** Report reserved bytes for this width alone. */
  readonly simd?: SimdWidth;
  /** Map the calls of this function alone. */
  readonly function?: string;
}

const PAYLOAD_OPTIONS = {
  platform: {
    kind: 'setting',
    many: 'list',
    required: true,
    help: `One or more of ${Object.keys(PLATFORMS).join(', ')}; NAME:PROPERTY=VALUE overrides a property`,
  },
  simd: { kind: 'choice', choices: SIMD_WIDTHS, help: 'Show reserved bytes for this width alone' },
  function: { kind: 'text', help: 'Map the calls of this function alone' },
  ...READ_OPTIONS,
} as const satisfies Table<PayloadOptions>;

export function surveyPayloads(files: Files, input: Input, options: PayloadOptions): Survey {
  const { platform, simd, function: only } = checkOptions(PAYLOAD_OPTIONS, options);
  const given = listOf(platform).flatMap<Platform>((one) => (typeof one === 'string' ? one.split(',') : one));
  const platforms = (given.length > 0 ? given : ['']).map(resolvePlatform);
  return new Survey(files.open(input, 'input', options), { platforms, simd, only });
}

export default defineCommand({
  describe: 'Show which operands fill the message payloads of Intel GPU calls',
  options: { input: argument("A module in IGC's IR: bitcode or .ll"), ...PAYLOAD_OPTIONS, ...JSON_OPTION },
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
