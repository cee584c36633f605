import { basename } from 'node:path';
import { NONE, View } from '../abi/symbols.js';
import { BifpackError, type Diagnostic, fileError } from '../base/diagnostics.js';
import { demangle, plainName } from '../base/demangle.js';
import { printable } from '../base/names.js';
import { adoptPlan, graphSymbolsOf, type LibraryGraph, planOf, type Strategy } from './custom.js';
import { estimateOf } from './estimate.js';
import type { Planner, Usage } from '../core/planner.js';
import type { ScannedLibrary } from '../core/scanned-library.js';
import type { Split, StrategyName } from './built-in.js';
import type { Program } from '../formats/workload.js';

/** A user's function or a finished plan, and what to call it in messages. */
export interface CustomStrategy {
  readonly origin: string;
  readonly run: Strategy;
}

/** A built-in strategy's name, a function, or the path of a module whose default export is one. */
export type StrategyChoice = StrategyName | Strategy | `${string}.${'js' | 'mjs' | 'cjs'}`;

export type Choice = StrategyName | CustomStrategy;

export interface Workload {
  readonly name: string;
  readonly programs: readonly Program[];
}

export interface ResolvedWorkload extends Usage {
  readonly programs: readonly Program[];
  readonly view: View;
  readonly warnings: readonly Diagnostic[];
}

type Definitions = Pick<ScannedLibrary, 'symbols' | 'find'>;

const MOST_NAMED = 3;

/** A workload with only the programs at some places. */
export function partOf(workload: ResolvedWorkload, isKept: (program: number) => boolean): ResolvedWorkload {
  const kept = <T>(items: readonly T[]) => items.filter((_, at) => isKept(at));
  const { programs, calls, weights } = workload;
  return { ...workload, programs: kept(programs), calls: kept(calls), weights: kept(weights) };
}

export function splitByCustom(planner: Planner, { origin, run }: CustomStrategy, workload: ResolvedWorkload): Split {
  const { library } = planner;
  const graph: LibraryGraph = {
    symbols: graphSymbolsOf(library),
    workload: workload.programs,
    params: {},
    estimate: (plan) => estimateOf(planner, adoptPlan(library, planOf(plan, origin), origin), workload),
  };
  let result: unknown;
  try {
    result = run(graph);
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

/** The builtins that each name stands for: the one of that name, or else all that it is a spelling of. */
function findBuiltins(library: Definitions, names: readonly string[], view: View): Map<string, number[]> {
  const exact = library.find(names, view);
  const found = new Map(names.map((name, at) => [name, exact[at] === NONE ? [] : [exact[at]]]));
  const missed = new Set(names.filter((name, at) => exact[at] === NONE && !name.startsWith('_Z')));
  if (missed.size === 0) return found;
  const spellings = [...missed].some((name) => name.includes('(')) ? [plainName, demangle] : [plainName];
  const { symbols } = library;
  for (const symbol of symbols.all(view).filter((each) => symbols.isExported(each))) {
    for (const spell of spellings) {
      const spelt = spell(symbols.name(symbol)) ?? '';
      if (missed.has(spelt)) found.get(spelt)?.push(symbol);
    }
  }
  return found;
}

/** `sin,cos` over `tan,exp` is a list of four names, and `blur,cos` over `wave,exp` is two programs. */
function settleUntitled(library: Definitions, { name: file, programs }: Workload, view: View): readonly Program[] {
  if (!programs[0]?.isUntitled) return programs;
  const firsts = programs.map(({ name }) => name);
  const builtins = [...findBuiltins(library, firsts, view)].flatMap(([name, { length }]) => (length > 0 ? name : []));
  if (builtins.length === 0) return programs;
  if (builtins.length === firsts.length)
    return [{ name: 'list', calls: programs.flatMap(({ name, calls }) => [name, ...calls]) }];
  const other = firsts.find((name) => !builtins.includes(name)) ?? '';
  const cause = `its first column has both a builtin, ${printable(builtins[0])}, and ${printable(other)}, which is none`;
  const ways = 'add the title line "program,builtin", or put the names of one program one to a line';
  throw fileError('bad-workload', file, `${cause}; ${ways}`);
}

/** Spells each call as the library does, and leaves out the programs that call nothing of it. */
export function resolveWorkload(
  library: Definitions,
  workload: Workload | undefined,
  view = View.Wide,
): ResolvedWorkload {
  if (!workload) return { programs: [], calls: [], weights: [], view, warnings: [] };
  const { name: file } = workload;
  const given = settleUntitled(library, workload, view);
  const names = [...new Set(given.flatMap(({ calls }) => calls))];
  const found = findBuiltins(library, names, view);
  const symbolsOf = (name: string) => found.get(name) ?? [];
  const unknown = names.filter((name) => symbolsOf(name).length === 0);
  const examples = `${unknown.slice(0, MOST_NAMED).map(printable).join(', ')}${unknown.length > MOST_NAMED ? '...' : ''}`;
  const programs = given.filter(({ calls }) => calls.some((name) => symbolsOf(name).length > 0));
  if (programs.length === 0)
    throw fileError('bad-workload', file, `the library defines none of its names (${examples})`);
  const spelt = new Map(names.map((name) => [name, symbolsOf(name).map((symbol) => library.symbols.name(symbol))]));
  const respell = (name: string) => (symbolsOf(name).length > 0 ? (spelt.get(name) ?? []) : [name]);
  const message = `${file}: the library does not define ${unknown.length} of its names (${examples})`;
  return {
    programs: programs.map(({ name, calls, weight }) => ({
      name,
      calls: calls.flatMap(respell),
      ...(weight && { weight }),
    })),
    calls: programs.map(({ calls }) => [...new Set(calls.flatMap(symbolsOf))]),
    weights: programs.map(({ weight = 1 }) => weight),
    view,
    warnings: unknown.length > 0 ? [{ code: 'unknown-builtin', message, file }] : [],
  };
}
