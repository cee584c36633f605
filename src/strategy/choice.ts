import { basename } from 'node:path';
import { NONE, View } from '../abi/symbols.js';
import { BifpackError, type Diagnostic, fileError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import { adoptPlan, graphFor, planOf, type Strategy } from './custom.js';
import type { Calls } from '../core/planner.js';
import type { ScannedLibrary } from '../core/scanned-library.js';
import type { Split, StrategyName } from './built-in.js';
import type { Program } from '../formats/workload.js';

/** A user's function or a finished plan, and what to call it in messages. */
export interface CustomStrategy {
  readonly origin: string;
  readonly run: Strategy;
}

export type Choice = StrategyName | CustomStrategy;

export interface Workload {
  readonly name: string;
  readonly programs: readonly Program[];
}

export interface ResolvedWorkload {
  readonly programs: readonly Program[];
  readonly calls: Calls;
  readonly warnings: readonly Diagnostic[];
}

const MOST_NAMED = 3;

export function splitByCustom(
  library: ScannedLibrary,
  { origin, run }: CustomStrategy,
  programs: readonly Program[],
): Split {
  let result: unknown;
  try {
    result = run(graphFor(library, programs));
  } catch (error) {
    if (error instanceof BifpackError) throw error;
    throw Object.assign(fileError('strategy-failed', origin, `the strategy threw: ${String(error)}`), { cause: error });
  }
  if (result instanceof Promise) {
    // Left unhandled, its rejection would end the process, or the worker's next job.
    result.catch(() => undefined);
    throw fileError(
      'bad-plan',
      origin,
      'the strategy returned a promise; it must return its plan, and cannot be async',
    );
  }
  const plan = planOf(result, origin);
  // The label is stored in the package, whose bytes must not depend on a folder.
  return { label: plan.strategy ?? basename(origin), plan: adoptPlan(library, plan, origin) };
}

/** Leaves out the programs that call nothing of this library. */
export function resolveWorkload(
  library: ScannedLibrary,
  workload: Workload | undefined,
  view = View.Wide,
): ResolvedWorkload {
  if (!workload) return { programs: [], calls: [], warnings: [] };
  const { name: file } = workload;
  const names = [...new Set(workload.programs.flatMap(({ calls }) => calls))];
  const found = library.find(names, view);
  const symbols = new Map(names.map((name, at) => [name, found[at]]));
  const unknown = names.filter((_, at) => found[at] === NONE);
  const calls = workload.programs.map((program) =>
    Array.from(new Set(program.calls), (name) => symbols.get(name) ?? NONE).filter((symbol) => symbol !== NONE),
  );
  const examples = `${unknown.slice(0, MOST_NAMED).map(printable).join(', ')}${unknown.length > MOST_NAMED ? '...' : ''}`;
  const programs = workload.programs.filter((_, at) => calls[at].length > 0);
  if (programs.length === 0)
    throw fileError('bad-workload', file, `the library defines none of its names (${examples})`);
  const message = `${file}: the library does not define ${unknown.length} of its names (${examples})`;
  return {
    programs,
    calls: calls.filter(({ length }) => length > 0),
    warnings: unknown.length > 0 ? [{ code: 'unknown-builtin', message, file }] : [],
  };
}
