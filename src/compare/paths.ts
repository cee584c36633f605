// A report may be published, or be another machine's baseline, so it must not say where its files lay.
import { isAbsolute } from 'node:path';
import type { Comparison } from './report.js';

/** The fewest last parts of each absolute path that tell it from every other path. Longest paths first. */
function shortNamesOf(paths: readonly string[]): [string, string][] {
  const endsOf = (path: string) => {
    const parts = path.split(/[\\/]/).filter((part) => part !== '');
    return parts.map((_, count) => parts.slice(-count - 1).join('/'));
  };
  const owners = new Map<string, number>();
  for (const end of [...new Set(paths)].flatMap(endsOf)) owners.set(end, (owners.get(end) ?? 0) + 1);
  return [...new Set(paths.filter((path) => isAbsolute(path) && endsOf(path).length > 0))]
    .sort((a, b) => b.length - a.length)
    .map((path) => [path, endsOf(path).find((end) => owners.get(end) === 1) ?? endsOf(path).slice(-1)[0]]);
}

/** @param paths those that the run read */
export function withoutFolders(report: Comparison, paths: readonly string[]): Comparison {
  const read = new Map(shortNamesOf(paths));
  // Outputs and tools are shortened apart from these, so that they cannot change a label.
  const words = (report.provenance.command ?? []).map((word) => word.replace(/^(--[\w-]+=)?@?/, ''));
  const names = new Map([...shortNamesOf(words), ...read]);
  const programs = new Map(shortNamesOf(report.unsplit.perProgram.map(({ program }) => program)));
  if (names.size + programs.size === 0) return report;
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|'), 'g');
  const shorten = (_: string, value: unknown) =>
    typeof value === 'string'
      ? (programs.get(value) ?? value.replace(pattern, (path) => names.get(path) ?? path))
      : value;
  return JSON.parse(JSON.stringify(report), shorten) as Comparison;
}
