import { type PointerSize, viewOf } from '../base/target.js';
import type { OpenLibrary } from '../core/open-library.js';
import { Side } from './diff-side.js';
import { infoOf, type SymbolInfo, totalBytes } from './symbols.js';

/** What differs in a definition. `local` is one that it reaches through locals alone. */
export type ChangeReason = 'type' | 'linkage' | 'attributes' | 'body' | 'local';

/** A name that both libraries define. `bytes` is its size in the newer. */
export interface ChangedSymbol extends SymbolInfo {
  readonly oldBytes: number;
  readonly reasons: readonly ChangeReason[];
  /** With the reason `local`: the nearest local that differs. */
  readonly local?: string;
}

export interface SizeChange {
  readonly oldBytes: number;
  readonly bytes: number;
}

/** How a library's builtins and exported variables differ from an older one's. Each list has the largest change first. */
export interface Difference {
  readonly added: readonly SymbolInfo[];
  readonly removed: readonly SymbolInfo[];
  readonly changed: readonly ChangedSymbol[];
  /** Those that two LLVM releases wrote, and that differ only where the upgrade from one to the other may explain it. */
  readonly incomparable: readonly ChangedSymbol[];
  readonly unchanged: number;
  /** The sizes of each list, of all definitions with the locals, and of the files. */
  readonly totals: Readonly<
    Record<'added' | 'removed' | 'changed' | 'incomparable' | 'definitions' | 'file', SizeChange>
  >;
}

/** A definition of the older library, its counterpart in the newer, and the pairs that use them as locals. */
interface Pair {
  readonly older: number;
  readonly newer: number;
  readonly users: Pair[];
  /** What differs for certain, and what may only be written in another way. */
  readonly certain: Finding;
  readonly doubtful: Finding;
}

interface Finding {
  readonly reasons: Set<ChangeReason>;
  local?: string;
}

const pairOf = (older: number, newer: number): Pair => ({
  older,
  newer,
  users: [],
  certain: { reasons: new Set() },
  doubtful: { reasons: new Set() },
});

/** A string that only has another number goes by its content. One whose content is new keeps its name. */
function hashBoth(before: Side, after: Side, spansReleases: boolean): void {
  const [older, newer] = [before, after].map((side) => side.numberedConstants(spansReleases));
  const sharedWith = (own: Map<number, string>, other: Map<number, string>) => {
    const contents = new Set(other.values());
    return [...own].filter(([, content]) => contents.has(content));
  };
  before.hash(sharedWith(older, newer), spansReleases);
  after.hash(sharedWith(newer, older), spansReleases);
}

function compareOwnParts({ older, newer, certain, doubtful }: Pair, before: Side, after: Side): void {
  const [was, is] = [before.partsOf(older), after.partsOf(newer)];
  const note = (reason: ChangeReason, isInDoubt: boolean) =>
    (isInDoubt && was.release !== is.release ? doubtful : certain).reasons.add(reason);
  if (was.type !== is.type) note('type', false);
  if (was.attributes !== is.attributes) note('attributes', was.areAttributesInDoubt || is.areAttributesInDoubt);
  if (was.body === is.body) return;
  // No upgrade changes which functions and variables a body uses, intrinsics aside.
  const usesOf = (side: Side, symbol: number) =>
    JSON.stringify([...side.targetsOf(symbol).keys()].filter((name) => !/^(llvm\.|\0)/.test(name)).sort());
  const isInDoubt = before.isBodyInDoubt(older) || after.isBodyInDoubt(newer);
  note('body', isInDoubt && usesOf(before, older) === usesOf(after, newer));
}

/** Matches by name. Nameless locals whose content has no match are taken in their order. */
function counterpartsOf(older: Map<string, number>, newer: Map<string, number>): [number, number][] {
  const unmatched = (own: Map<string, number>, other: Map<string, number>) =>
    [...own].flatMap(([name, symbol]) => (name.startsWith('\0') && !other.has(name) ? symbol : []));
  const [left, right] = [unmatched(older, newer), unmatched(newer, older)];
  const count = left.length * right.length === 0 ? 0 : Math.max(left.length, right.length);
  return [
    ...[...older].flatMap(([name, symbol]): [number, number][] => {
      const counterpart = newer.get(name);
      return counterpart === undefined ? [] : [[symbol, counterpart]];
    }),
    ...Array.from({ length: count }, (_, at): [number, number] => [left[at % left.length], right[at % right.length]]),
  ];
}

/** Walks both libraries in step, so a local is compared once however many builtins reach it. */
function comparePairs(roots: readonly Pair[], before: Side, after: Side): void {
  const knowsLinkage = before.knowsLinkage && after.knowsLinkage;
  const keyOf = (older: number, newer: number) => older * after.catalog.count + newer;
  const pairs = new Map(roots.map((pair) => [keyOf(pair.older, pair.newer), pair]));
  for (const { older, newer, certain } of knowsLinkage ? roots : []) {
    if (before.catalog.linkage(older) !== after.catalog.linkage(newer)) certain.reasons.add('linkage');
  }
  for (const pair of pairs.values()) {
    compareOwnParts(pair, before, after);
    if (!before.usesLocal(pair.older) && !after.usesLocal(pair.newer)) continue;
    for (const [older, newer] of counterpartsOf(before.targetsOf(pair.older), after.targetsOf(pair.newer))) {
      const [wasLocal, isLocal] = [before.isLocal(older), after.isLocal(newer)];
      if (!wasLocal && !isLocal) continue;
      const areDefined = before.catalog.isDefined(older) && after.catalog.isDefined(newer);
      if (!areDefined || (knowsLinkage && wasLocal !== isLocal)) blame(pair.certain, after.catalog.name(newer));
      if (!areDefined) continue;
      const target = pairs.get(keyOf(older, newer)) ?? pairOf(older, newer);
      pairs.set(keyOf(older, newer), target);
      target.users.push(pair);
    }
  }
  for (const kind of ['certain', 'doubtful'] as const) {
    const differing = [...pairs.values()].filter((pair) => pair[kind].reasons.size > 0);
    const culprits = new Map(differing.map((pair) => [pair, after.catalog.name(pair.newer)]));
    for (const [pair, culprit] of culprits) {
      for (const user of pair.users.filter((other) => other !== pair)) {
        blame(user[kind], culprit);
        if (!culprits.has(user)) culprits.set(user, culprit);
      }
    }
  }
}

function blame(finding: Finding, local: string): void {
  finding.reasons.add('local');
  finding.local ??= local;
}

/** What one exports and the other does not. A name that is local there may have been so here. */
function lackedBy(other: Side, side: Side): SymbolInfo[] {
  const isLacked = (name: string) => !other.exported.has(name) && (side.knowsLinkage || !other.localNames.has(name));
  return [...side.exported]
    .flatMap(([name, symbol]) => (isLacked(name) ? infoOf(side.catalog, symbol) : []))
    .sort((a, b) => b.bytes - a.bytes);
}

const REASONS: readonly ChangeReason[] = ['type', 'linkage', 'attributes', 'body', 'local'];

function sizesOf(symbols: readonly SizeChange[]): SizeChange {
  return { oldBytes: symbols.reduce((sum, { oldBytes }) => sum + oldBytes, 0), bytes: totalBytes(symbols) };
}

/** How a library was split, its value names and its debug information make no difference. @internal */
export function differenceOf(older: OpenLibrary, newer: OpenLibrary, pointerSize: PointerSize): Difference {
  const [before, after] = [older, newer].map((library) => new Side(library, viewOf(pointerSize)));
  const shared = [...after.exported].flatMap(([name, symbol]) => {
    const counterpart = before.exported.get(name);
    return counterpart === undefined ? [] : pairOf(counterpart, symbol);
  });
  hashBoth(before, after, false);
  const hasTypedPointers = (side: Side) => side.defined.some((symbol) => side.partsOf(symbol).hasTypedPointers);
  const spansReleases = shared.some((pair) => before.partsOf(pair.older).release !== after.partsOf(pair.newer).release);
  if (spansReleases || hasTypedPointers(before) !== hasTypedPointers(after)) hashBoth(before, after, true);
  comparePairs(shared, before, after);

  const growthOf = ({ bytes, oldBytes }: SizeChange) => Math.abs(bytes - oldBytes);
  const listOf = (findingOf: (pair: Pair) => Finding | undefined) =>
    shared
      .flatMap((pair): ChangedSymbol[] => {
        const { reasons, local } = findingOf(pair) ?? {};
        if (!reasons?.size) return [];
        const sizes = { ...infoOf(after.catalog, pair.newer), oldBytes: before.catalog.bytes(pair.older) };
        return [{ ...sizes, reasons: REASONS.filter((it) => reasons.has(it)), ...(local !== undefined && { local }) }];
      })
      .sort((a, b) => growthOf(b) - growthOf(a) || b.bytes - a.bytes);
  const changed = listOf(({ certain }) => certain);
  const incomparable = listOf(({ certain, doubtful }) => (certain.reasons.size === 0 ? doubtful : undefined));
  const [added, removed] = [lackedBy(before, after), lackedBy(after, before)];
  const definedBytes = ({ defined, catalog }: Side) => defined.reduce((sum, symbol) => sum + catalog.bytes(symbol), 0);
  return {
    added,
    removed,
    changed,
    incomparable,
    unchanged: shared.length - changed.length - incomparable.length,
    totals: {
      added: { oldBytes: 0, bytes: totalBytes(added) },
      removed: { oldBytes: totalBytes(removed), bytes: 0 },
      changed: sizesOf(changed),
      incomparable: sizesOf(incomparable),
      definitions: { oldBytes: definedBytes(before), bytes: definedBytes(after) },
      file: { oldBytes: older.contents.file.size, bytes: newer.contents.file.size },
    },
  };
}
