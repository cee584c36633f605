import { usageError } from '../base/diagnostics.js';
import { expandInputs } from '../files/globs.js';
import { pathKindOf, type Table } from './table.js';

/** Does for the inputs of a command line what cmd and PowerShell leave to the program. */
export async function expandWildcards(table: Table, values: Record<string, unknown>): Promise<void> {
  for (const [name, given] of Object.entries(values)) {
    const paths: unknown[] = [];
    for (const path of [given].flat()) {
      const isWild = pathKindOf(table[name], path) === 'input' && /[*?]/.test(path as string);
      paths.push(...(isWild ? await expandInputs([path as string], '.') : [path]));
    }
    if (paths.length > 1 && !table[name].many) throw usageError(`${given} matches ${paths.length} files, not one`);
    values[name] = table[name].many ? paths : paths[0];
  }
}
