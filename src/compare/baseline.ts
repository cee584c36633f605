// Holds a comparison against an earlier one.
import { type Diagnostic, fileError, type DiagnosticCode } from '../base/diagnostics.js';
import { someOf } from '../base/names.js';
import { formatBytes } from '../base/sizes.js';
import type { Comparison, Regression, StrategyResult } from './report.js';

/** A report of any release. The first ones have no provenance and no test workload. */
export interface Baseline {
  readonly name: string;
  readonly report: Pick<Comparison, 'strategies'> & Partial<Comparison>;
}

/** What must be equal for two load costs to be about the same thing. */
const CONDITIONS: Record<string, (report: Partial<Comparison>) => unknown> = {
  'number of programs': ({ programs }) => programs,
  'pointer size': ({ pointerSize }) => pointerSize,
  'header format': ({ headerFormat }) => headerFormat,
  "estimate's weights": ({ provenance }) =>
    Object.entries(provenance?.weights ?? {})
      .sort()
      .join(),
  'measuring LLVM': ({ measurement }) => measurement?.llvm,
};

export function baselineOf(value: unknown, name: string): Baseline {
  const isPositive = (figure: unknown) => typeof figure === 'number' && figure > 0;
  const isResult = (result: Partial<StrategyResult> | null) =>
    typeof result?.label === 'string' && isPositive(result.packageBytes) && isPositive(result.load?.estimatedMs?.mean);
  const report = value as Baseline['report'] | null;
  if (Array.isArray(report?.strategies) && report.strategies.every(isResult)) return { name, report };
  throw fileError('bad-baseline', name, 'this is not a report of `bifpack compare --json`');
}

/** `auto` stays itself whatever it chooses. */
const identityOf = ({ label }: { readonly label: string }) => label.replace(/^auto: \S+/, 'auto');

function regressionsOf(now: StrategyResult, before: StrategyResult, percent: number): Regression[] {
  const check = (figure: Regression['figure'], what: string, from: number, to: number, show: typeof formatBytes) => {
    if (!(to > from * (1 + percent / 100))) return [];
    const message = `${now.label}: ${what} rose by ${(100 * (to / from - 1)).toFixed(1)}%, from ${show(from)} to ${show(to)}`;
    return [{ label: now.label, figure, message }];
  };
  const [old, { estimatedMs, measuredOverFloor }] = [before.load, now.load];
  // Only a rise that passes both intervals counts, and against the floor, so that no noise or slower machine fails.
  const [from, to] = [old.measuredOverFloor?.high ?? NaN, measuredOverFloor?.low ?? NaN];
  return [
    ...check('packageBytes', 'the size', before.packageBytes, now.packageBytes, formatBytes),
    ...check(
      'estimatedMs',
      'the estimated time',
      old.estimatedMs.mean,
      estimatedMs.mean,
      (ms) => `${ms.toFixed(3)} ms`,
    ),
    ...check('measuredOverFloor', 'the measured time', from, to, (ratio) => `${ratio.toFixed(2)} times the floor`),
  ];
}

export function holdAgainst(report: Comparison, { name, report: old }: Baseline, percent: number): Comparison {
  const namesakes = new Map(old.strategies.map((result) => [identityOf(result), result]));
  const candidates = [...report.strategies, ...report.failures];
  const strangers = candidates.filter((candidate) => !namesakes.has(identityOf(candidate))).map(({ label }) => label);
  if (strangers.length === candidates.length) {
    const cause = `it has none of these candidates, so nothing can be checked; it has ${someOf([...namesakes.keys()])}`;
    throw fileError('bad-baseline', name, cause);
  }
  const regressions = candidates.flatMap((candidate): Regression[] => {
    const [before, { label }] = [namesakes.get(identityOf(candidate)), candidate];
    if (!before) return [];
    if ('load' in candidate) return regressionsOf(candidate, before, percent);
    return [{ label, figure: 'failure', message: `${label}: it now fails` }];
  });
  const differing = Object.entries(CONDITIONS).flatMap(([what, of]) => (of(old) === of(report) ? [] : what));
  const warning = (code: DiagnosticCode, cause: string): Diagnostic => ({
    code,
    message: `${name}: ${cause}`,
    file: name,
  });
  const warnings = [...report.warnings];
  if (strangers.length > 0)
    warnings.push(warning('no-namesake', `it has nothing to check these by: ${someOf(strangers)}`));
  if (differing.length > 0) warnings.push(warning('other-conditions', `it differs in its ${differing.join(', ')}`));
  return { ...report, regressions, warnings };
}
