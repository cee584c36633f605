import { writeOutputs } from '../files/write.js';
import type { LinkResult } from '../link/result.js';
import { describeUndefined } from '../link/link.js';
import { note, print, printJson, warn } from './terminal.js';

export function finishLink(output: string, { bitcode, ...report }: LinkResult, json: boolean | undefined): void {
  writeOutputs([{ path: output, content: bitcode }]);
  warn(report.warnings);
  if (json) return printJson(report);
  for (const symbol of report.undefined) note(`undefined: ${describeUndefined(symbol)}`);
  print(`${output}: ${report.imported.length} definitions imported, ${report.undefined.length} names left undefined`);
}
