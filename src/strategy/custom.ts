// Strategies and plans from outside, which speak of symbols by name.
import { NONE, SymbolFlag, View } from '../abi/symbols.js';
import { viewOf } from '../base/target.js';
import type { Binning } from '../core/planner.js';
import { fileError } from '../base/diagnostics.js';
import type { ScannedLibrary } from '../core/scanned-library.js';
import { KIND_NAMES, LINKAGE_NAMES, type SymbolInfo } from '../query/symbols.js';
import { printable } from '../base/names.js';
import type { PlanEstimate } from './estimate.js';
import { fieldOf, isNameList, type Program } from '../formats/workload.js';

/** A definition, as a strategy sees it. */
export interface GraphSymbol extends Pick<SymbolInfo, 'kind' | 'linkage' | 'bytes'> {
  /** Unique: where definitions share a name, or have none, the later ones end in `#2`, `#3` and so on. */
  readonly name: string;
  readonly isBuiltin: boolean;
  /** The views that it belongs to. */
  readonly pointerSizes: readonly (32 | 64)[];
  /** The first of the symbols that must share its section; usually itself. */
  readonly group: string;
  /** Whether a plan may list it as copied. */
  readonly isCopyable: boolean;
  /** The definitions that it refers to. */
  readonly references: readonly string[];
}

export type ParamValue = string | number | boolean;
export type Params = Readonly<Record<string, ParamValue>>;

export interface LibraryGraph {
  /** In input order. */
  readonly symbols: readonly GraphSymbol[];
  /** Empty without a workload. */
  readonly workload: readonly Program[];
  /** What `--param` gave. */
  readonly params: Params;
  /** What `compare` would estimate for a plan on `workload`, or without one, on each builtin alone. */
  readonly estimate: (plan: Plan | Plan['sections']) => PlanEstimate;
}

/**
 * Which symbols share a section. bifpack splits a section further where the format demands it: by view, between inputs
 * that cannot be mixed, and around held functions.
 */
export interface Plan {
  /** Every symbol, once. */
  readonly sections: readonly (readonly string[])[];
  /** Symbols to copy into the sections of their users as well. */
  readonly copied?: readonly string[];
  /** Whether the first section of each size module is the one that every program loads. Default: that one is empty. */
  readonly fillsEntrySections?: boolean;
  /** What the package says it was split by. */
  readonly strategy?: string;
}

export type Strategy = (library: LibraryGraph) => Plan | Plan['sections'];

const PLAN_FORMAT = 1;
const PLAN_KEYS = ['format', 'sections', 'copied', 'fillsEntrySections', 'strategy'];
const MOST_NAMED = 5;

/** By symbol; an external has none. */
function uniqueNames({ symbols }: ScannedLibrary): (string | undefined)[] {
  const names = Array.from({ length: symbols.count }, (_, symbol) =>
    symbols.isDefined(symbol) ? symbols.name(symbol) : undefined,
  );
  const real = new Set(names);
  const counts = new Map<string, number>([['', 0]]);
  return names.map((name) => {
    if (name === undefined) return undefined;
    let count = (counts.get(name) ?? 0) + 1;
    while ((count > 1 || name === '') && real.has(`${name}#${count}`)) count++;
    counts.set(name, count);
    return count === 1 && name !== '' ? name : `${name}#${count}`;
  });
}

const namings = new WeakMap<ScannedLibrary, { names: (string | undefined)[]; ids: Map<string | undefined, number> }>();

/** Made once, since a strategy may have thousands of plans estimated. */
function namingOf(library: ScannedLibrary) {
  const known = namings.get(library);
  if (known) return known;
  const names = uniqueNames(library);
  const naming = { names, ids: new Map(names.map((name, symbol) => [name, symbol])) };
  namings.set(library, naming);
  return naming;
}

/** @internal */
export function graphSymbolsOf(library: ScannedLibrary): GraphSymbol[] {
  const { names } = namingOf(library);
  const { symbols, groups } = library;
  const describe = (name: string, symbol: number): GraphSymbol => {
    const sharesView = (other: number) =>
      [View.Narrow, View.Wide].some((view) => symbols.has(symbol, view) && symbols.has(other, view));
    const targets = Array.from(symbols.references(symbol)).flatMap((target) => [target, symbols.twin(target)]);
    return {
      name,
      kind: KIND_NAMES[symbols.kind(symbol)],
      linkage: LINKAGE_NAMES[symbols.linkage(symbol)],
      bytes: symbols.bytes(symbol),
      isBuiltin: symbols.isBuiltin(symbol),
      pointerSizes: ([32, 64] as const).filter((size) => symbols.has(symbol, viewOf(size))),
      group: names[groups[symbol]] ?? name,
      isCopyable: symbols.has(symbol, SymbolFlag.Copyable),
      references: targets.filter(sharesView).flatMap((target) => names[target] ?? []),
    };
  };
  return names.flatMap((name, symbol) => (name === undefined ? [] : describe(name, symbol)));
}

/** @internal */
export function describePlan(
  library: ScannedLibrary,
  { bins, copied, fillsEntrySections }: Binning,
  strategy: string,
): Plan {
  const { names } = namingOf(library);
  const sections: (string[] | undefined)[] = [];
  names.forEach((name, symbol) => name !== undefined && (sections[bins[library.groups[symbol]]] ??= []).push(name));
  return {
    strategy,
    fillsEntrySections,
    sections: sections.filter((section) => section !== undefined),
    copied: Array.from(copied).flatMap((symbol) => names[symbol] ?? []),
  };
}

/** One section to a line. @internal */
export function formatPlan({ sections, copied = [], ...rest }: Plan): string {
  const head = JSON.stringify({ format: PLAN_FORMAT, ...rest }).slice(0, -1);
  const lines = sections.map((section) => JSON.stringify(section));
  return `${head},\n"sections":[\n${lines.join(',\n')}\n],\n"copied":${JSON.stringify(copied)}}\n`;
}

/** Checks the shape of what a file held or a function returned. @internal */
export function planOf(value: unknown, origin: string): Plan {
  const field = (key: string) => (Array.isArray(value) ? undefined : fieldOf(value, key));
  const [sections, copied, format] = [
    field('sections') ?? value,
    field('copied') ?? [],
    field('format') ?? PLAN_FORMAT,
  ];
  if (Number(format) !== PLAN_FORMAT)
    throw fileError('bad-plan', origin, `the plan has format ${format}, and this bifpack reads ${PLAN_FORMAT}`);
  const keys = typeof value === 'object' && !Array.isArray(value) ? Object.keys(value ?? {}) : [];
  const unknown = keys.find((key) => !PLAN_KEYS.some((known) => known.toLowerCase() === key.toLowerCase()));
  if (unknown !== undefined)
    throw fileError(
      'bad-plan',
      origin,
      `the plan has the key "${printable(unknown)}"; a plan has ${PLAN_KEYS.join(', ')}`,
    );
  if (!Array.isArray(sections) || !sections.every(isNameList) || !isNameList(copied)) {
    throw fileError(
      'bad-plan',
      origin,
      'a plan needs "sections", a list of lists of names, and may have "copied", a list of names',
    );
  }
  const fillsEntrySections = field('fillsEntrySections') ?? false;
  if (typeof fillsEntrySections !== 'boolean')
    throw fileError('bad-plan', origin, '"fillsEntrySections" must be true or false');
  return { sections, copied, fillsEntrySections, strategy: String(field('strategy') ?? 'custom') };
}

/** @internal */
export function adoptPlan(library: ScannedLibrary, plan: Plan, origin: string): Binning {
  const { symbols, groups } = library;
  const { names, ids } = namingOf(library);
  const refuse = (cause: string, culprits: readonly (string | undefined)[]) => {
    if (culprits.length === 0) return;
    const shown = culprits.slice(0, MOST_NAMED).map((name = '') => printable(name));
    const more = culprits.length > MOST_NAMED ? ` and ${culprits.length - MOST_NAMED} more` : '';
    throw fileError('bad-plan', origin, `the plan ${cause}: ${shown.join(', ')}${more}`);
  };
  const copied = plan.copied ?? [];
  refuse(
    'names what the library does not define',
    [...plan.sections.flat(), ...copied].filter((name) => !ids.has(name)),
  );

  const listed = new Int32Array(names.length).fill(NONE);
  const repeated: string[] = [];
  plan.sections.forEach((section, bin) => {
    for (const name of section) {
      const symbol = ids.get(name) ?? NONE;
      if (listed[symbol] !== NONE) repeated.push(name);
      listed[symbol] = bin;
    }
  });
  refuse('places a symbol twice', repeated);
  // A name that each view defines for itself need be listed only once.
  const bins = listed.map((bin, symbol) =>
    bin === NONE && symbols.twin(symbol) !== NONE ? listed[symbols.twin(symbol)] : bin,
  );
  refuse(
    'leaves out',
    names.filter((name, symbol) => name !== undefined && bins[symbol] === NONE),
  );
  const parted = names.flatMap((name, symbol) =>
    name === undefined || bins[symbol] === bins[groups[symbol]] ? [] : [`${name} from ${names[groups[symbol]]}`],
  );
  refuse('parts symbols that must share a section', parted);
  const copies = copied.map((name) => ids.get(name) ?? NONE);
  refuse(
    'copies what cannot be copied',
    copied.filter((_, at) => !symbols.has(copies[at], SymbolFlag.Copyable)),
  );
  return { bins, copied: Int32Array.from(copies), fillsEntrySections: plan.fillsEntrySections ?? false };
}
