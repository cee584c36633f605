import { Limit } from '../abi/limits.js';

const LIMIT_NAMES: Record<Limit, string> = {
  [Limit.ModuleBytes]: 'bytes in one module',
  [Limit.Symbols]: 'symbols in one library',
  [Limit.TextBytes]: 'bytes in one text file',
  [Limit.PipedBytes]: 'bytes from a pipe',
  [Limit.Sections]: 'sections in one package',
  [Limit.RecordOperands]: 'operands in one record',
  [Limit.DictionaryEntries]: 'dictionary entries; larger sections need fewer',
};

export function overLimit(limit: Limit): string {
  return `over the limit of ${limit.toLocaleString('en')} ${LIMIT_NAMES[limit]}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
