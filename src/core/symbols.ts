import { GlobalKind, type Linkage } from '../abi/bitcode.js';
import { NONE, SymbolFlag, type View } from '../abi/symbols.js';
import type { GraphTables } from './exports.generated.js';

/** A library's definitions and externals, and who refers to whom: what a scanned library and a catalog share. */
export class Symbols {
  constructor(
    private readonly columns: Omit<GraphTables, 'groups'>,
    /** As in the input. */
    readonly name: (symbol: number) => string,
  ) {}

  get count(): number {
    return this.columns.flags.length;
  }

  /** Those that belong to the view. */
  all(view: View): number[] {
    return Array.from(this.columns.flags.keys()).filter((symbol) => this.has(symbol, view));
  }

  has(symbol: number, flag: SymbolFlag | View): boolean {
    return (this.columns.flags[symbol] & flag) !== 0;
  }

  kind(symbol: number): GlobalKind {
    return (this.columns.flags[symbol] >> SymbolFlag.KindShift) & 3;
  }

  linkage(symbol: number): Linkage {
    return (this.columns.flags[symbol] >> SymbolFlag.LinkageShift) & 31;
  }

  /** Its size in the input. */
  bytes(symbol: number): number {
    return this.columns.sizes[symbol];
  }

  /** What its name means in the other view, or NONE. */
  twin(symbol: number): number {
    return this.columns.twins[symbol];
  }

  /** Each stands for its twin too. */
  references(symbol: number): Int32Array {
    const { edges, edgeOffsets } = this.columns;
    return edges.subarray(edgeOffsets[symbol], edgeOffsets[symbol + 1]);
  }

  referencesIn(symbol: number, view: View): Int32Array {
    const targets = this.references(symbol).map((target) => (this.has(target, view) ? target : this.twin(target)));
    return targets.filter((target) => target !== NONE);
  }

  isDefined(symbol: number): boolean {
    return this.has(symbol, SymbolFlag.Defined);
  }

  /** Whether it is defined and can be linked by its name. */
  isExported(symbol: number): boolean {
    return this.isDefined(symbol) && !this.has(symbol, SymbolFlag.Local);
  }

  isBuiltin(symbol: number): boolean {
    return this.isExported(symbol) && this.kind(symbol) !== GlobalKind.Variable;
  }
}
