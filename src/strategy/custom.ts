// Strategies and plans from outside, which speak of symbols by name.
import { GraphTable } from '../abi/load-cost.js';
import { GlobalKind } from '../abi/bitcode.js';
import { NONE, SymbolFlag, View } from '../abi/symbols.js';
import type { Plan as PlanHandle } from '../core/exports.js';
import { kindOfFlags, linkageOfFlags } from '../core/catalog.js';
import { fileError } from '../base/diagnostics.js';
import type { ScannedLibrary } from '../core/scanned-library.js';
import { KIND_NAMES, LINKAGE_NAMES, type SymbolInfo } from '../query/symbols.js';
import { printable } from '../base/names.js';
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

export interface LibraryGraph {
  /** In input order. */
  readonly symbols: readonly GraphSymbol[];
  /** Empty without a workload. */
  readonly workload: readonly Program[];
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
const MOST_NAMED = 5;

/** By symbol; an external has none. */
function uniqueNames(library: ScannedLibrary): (string | undefined)[] {
  const names = Array.from(library.table(GraphTable.Flags), (flags, symbol) =>
    flags & SymbolFlag.Defined ? library.nameOf(symbol) : undefined,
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

/** @internal */
export function graphFor(library: ScannedLibrary, workload: readonly Program[]): LibraryGraph {
  const names = uniqueNames(library);
  const tables = [
    GraphTable.Flags,
    GraphTable.Sizes,
    GraphTable.Groups,
    GraphTable.Twins,
    GraphTable.EdgeOffsets,
    GraphTable.Edges,
  ];
  const [allFlags, sizes, groups, twins, offsets, edges] = tables.map((table) => library.table(table));
  const symbols = names.flatMap((name, symbol): GraphSymbol[] => {
    if (name === undefined) return [];
    const flags = allFlags[symbol];
    const targets = Array.from(edges.subarray(offsets[symbol], offsets[symbol + 1])).flatMap((target) => [
      target,
      twins[target],
    ]);
    const described = {
      name,
      kind: KIND_NAMES[kindOfFlags(flags)],
      linkage: LINKAGE_NAMES[linkageOfFlags(flags)],
      bytes: sizes[symbol],
      isBuiltin: !(flags & SymbolFlag.Local) && kindOfFlags(flags) !== GlobalKind.Variable,
      pointerSizes: ([32, 64] as const).filter((_, bit) => flags & (1 << bit)),
      group: names[groups[symbol]] ?? name,
      isCopyable: (flags & SymbolFlag.Copyable) !== 0,
      references: targets.flatMap((target) => (allFlags[target] & flags & View.Both ? (names[target] ?? []) : [])),
    };
    return [described];
  });
  return { symbols, workload };
}

/** @internal */
export function describePlan(library: ScannedLibrary, handle: PlanHandle, strategy: string): Plan {
  const { core } = library;
  const names = uniqueNames(library);
  const bins = core.ints(core.wasm.binsOf(handle));
  const groups = library.table(GraphTable.Groups);
  const sections: (string[] | undefined)[] = [];
  names.forEach((name, symbol) => name !== undefined && (sections[bins[groups[symbol]]] ??= []).push(name));
  return {
    strategy,
    fillsEntrySections: core.wasm.fillsEntrySections(handle) !== 0,
    sections: sections.filter((section) => section !== undefined),
    copied: Array.from(core.ints(core.wasm.copiedOf(handle))).flatMap((symbol) => names[symbol] ?? []),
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
export function adoptPlan(library: ScannedLibrary, plan: Plan, origin: string): PlanHandle {
  const { core } = library;
  const names = uniqueNames(library);
  const symbols = new Map(names.map((name, symbol) => [name, symbol]));
  const [flags, groups, twins] = [GraphTable.Flags, GraphTable.Groups, GraphTable.Twins].map((table) =>
    library.table(table),
  );
  const refuse = (cause: string, culprits: readonly (string | undefined)[]) => {
    if (culprits.length === 0) return;
    const shown = culprits.slice(0, MOST_NAMED).map((name = '') => printable(name));
    const more = culprits.length > MOST_NAMED ? ` and ${culprits.length - MOST_NAMED} more` : '';
    throw fileError('bad-plan', origin, `the plan ${cause}: ${shown.join(', ')}${more}`);
  };
  const copied = plan.copied ?? [];
  refuse(
    'names what the library does not define',
    [...plan.sections.flat(), ...copied].filter((name) => !symbols.has(name)),
  );

  const listed = new Int32Array(names.length).fill(NONE);
  const repeated: string[] = [];
  plan.sections.forEach((section, bin) => {
    for (const name of section) {
      const symbol = symbols.get(name) ?? NONE;
      if (listed[symbol] !== NONE) repeated.push(name);
      listed[symbol] = bin;
    }
  });
  refuse('places a symbol twice', repeated);
  // A name that each view defines for itself need be listed only once.
  const bins = listed.map((bin, symbol) => (bin === NONE && twins[symbol] !== NONE ? listed[twins[symbol]] : bin));
  refuse(
    'leaves out',
    names.filter((name, symbol) => name !== undefined && bins[symbol] === NONE),
  );
  const parted = names.flatMap((name, symbol) =>
    name === undefined || bins[symbol] === bins[groups[symbol]] ? [] : [`${name} from ${names[groups[symbol]]}`],
  );
  refuse('parts symbols that must share a section', parted);
  const copies = copied.map((name) => symbols.get(name) ?? NONE);
  refuse(
    'copies what cannot be copied',
    copied.filter((_, at) => !(flags[copies[at]] & SymbolFlag.Copyable)),
  );
  return core.wasm.newPlan(core.newInts(bins), core.newInts(copies), plan.fillsEntrySections ?? false);
}
