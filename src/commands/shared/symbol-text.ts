import { describeUndefined, type LinkResult } from '../../link/result.js';
import { note, print, printJson, someLines, warn } from './terminal.js';

export function printLinked(output: string, report: Omit<LinkResult, 'bitcode'>, json: boolean | undefined): void {
  warn(report.warnings);
  if (json) return printJson(report);
  someLines(report.undefined.map((symbol) => `undefined: ${describeUndefined(symbol)}`)).forEach(note);
  print(`${output}: ${report.imported.length} definitions imported, ${report.undefined.length} names left undefined`);
}
