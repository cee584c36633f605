// The types of what `assembly/exports/` offers. A handle is the address of an object in the core's memory.
import type { GraphTable, LoadTable } from '../abi/load-cost.js';
import type { LookupTable } from '../abi/lookup.js';
import type { Table, View } from '../abi/symbols.js';
import type { EditingExports } from './editing.js';
import type { PayloadExports } from './payload.js';

export type Handle<Kind extends string = string> = number & { readonly kind: Kind };
export type Bytes = Handle<'bytes'>;
export type Ints = Handle<'ints'>;
export type Longs = Handle<'longs'>;
export type Source = Handle<'source'>;
export type Inputs = Handle<'inputs'>;
export type Graph = Handle<'graph'>;
export type Constraints = Handle<'constraints'>;
export type Plan = Handle<'plan'>;
export type Placement = Handle<'placement'>;
export type Rows = Handle<'rows'>;
export type Demand = Handle<'demand'>;
export type Sizing = Handle<'sizing'>;
export type Loads = Handle<'loads'>;
export type Packer = Handle<'packer'>;
export type Catalog = Handle<'catalog'>;
export type Library = Handle<'library'>;
export type Selection = Handle<'selection'>;
export type Linker = Handle<'linker'>;
export type Copier = Handle<'copier'>;
/** An address in the high half and a length in the low. */
export type Span = bigint;

interface ListExports {
  newBytes(length: number, spare: number): Bytes;
  resizeBytes(bytes: Bytes, length: number): void;
  bytesSpan(bytes: Bytes): Span;
  newInts(): Ints;
  resizeInts(list: Ints, length: number): void;
  intsSpan(list: Ints): Span;
  longsSpan(list: Longs): Span;
}

interface ModuleExports {
  openSource(file: Bytes, id: number, stripsDebug: boolean, dropsMarks: boolean): Source;
  producerOf(source: Source): Span;
  tripleOf(source: Source): Span;
  dataLayoutOf(source: Source): Span;
  fileIdOf(source: Source): number;
  undefinedFunctionsOf(source: Source): Longs;
}

interface PackingExports {
  newInputs(): Inputs;
  addInput(inputs: Inputs, source: Source, views: View): void;
  buildGraph(inputs: Inputs): Graph;
  constrain(graph: Graph): Constraints;
  symbolCount(graph: Graph): number;
  symbolName(graph: Graph, symbol: number): Span;
  indirectlyReached(constraints: Constraints): number;
  clashesOf(graph: Graph): Ints;
  place(graph: Graph, constraints: Constraints, plan: Plan): Placement;
  sectionCountOf(placement: Placement): number;
  newPacker(placement: Placement, keepsValueNames: boolean): Packer;
  writeBatch(packer: Packer): Bytes;
  batchSizes(packer: Packer): Ints;
  sizeOfSection(packer: Packer, section: number): number;
  packedCatalog(packer: Packer): Catalog;
}

interface StrategyExports {
  planSequential(graph: Graph, constraints: Constraints, functionsPerSection: number): Plan;
  planPerFunction(graph: Graph, constraints: Constraints): Plan;
  planBySize(graph: Graph, constraints: Constraints, bytesPerSection: number): Plan;
  planFamilies(graph: Graph, constraints: Constraints, functionsPerSection: number): Plan;
  planCallGraph(
    graph: Graph,
    constraints: Constraints,
    demand: Demand,
    sizing: Sizing,
    spareBytes: number,
    closesOverSections: boolean,
  ): Plan;
  newPlan(bins: Ints, copied: Ints, fillsEntrySections: boolean): Plan;
  binsOf(plan: Plan): Ints;
  copiedOf(plan: Plan): Ints;
  fillsEntrySections(plan: Plan): number;
  graphTable(graph: Graph, table: GraphTable): Ints;
  findDefinition(graph: Graph, name: Bytes, view: View): number;
  newRows(offsets: Ints, items: Ints): Rows;
  rowOffsets(rows: Rows): Ints;
  rowItems(rows: Rows): Ints;
  newDemand(graph: Graph, constraints: Constraints, programs: Rows): Demand;
  samplePrograms(demand: Demand, count: number, view: View): Rows;
  newSizing(graph: Graph, keepsValueNames: boolean): Sizing;
  functionCountOf(sizing: Sizing): number;
  definitionBytesOf(sizing: Sizing): number;
  baseBytesOf(sizing: Sizing): number;
  sectionBytesOf(sizing: Sizing): number;
  loadsOf(placement: Placement, programs: Rows, view: View, closesOverSections: boolean): Loads;
  floorsOf(graph: Graph, programs: Rows, view: View): Loads;
  loadTable(loads: Loads, table: LoadTable): Ints;
}

interface HeaderExports {
  newLookup(catalog: Catalog): Handle<'lookup'>;
  lookupTable(lookup: Handle<'lookup'>, table: LookupTable): Ints;
  lookupPages(lookup: Handle<'lookup'>): Bytes;
  longestAnswer(lookup: Handle<'lookup'>): number;
  highestOf(numbers: Ints): number;
  numbersAsText(numbers: Ints): Bytes;
}

interface CatalogExports {
  catalogOf(graph: Graph): Catalog;
  restoreMarkedOf(source: Source): void;
  newCatalog(): Catalog;
  catalogTable(catalog: Catalog, table: Table): Ints;
  catalogText(catalog: Catalog): Bytes;
  validateCatalog(catalog: Catalog, fileId: number, sectionCount: number): void;
  findSymbol(catalog: Catalog, name: Bytes, view: View): number;
  nameHashes(catalog: Catalog): Longs;
  builtinsByHash(catalog: Catalog, hashes: Longs, views: View): Ints;
  sectionEdgesOf(catalog: Catalog, view: View): Ints;
  reachFrom(catalog: Catalog, starts: Ints, view: View): Ints;
}

interface LinkingExports {
  newLibrary(catalog: Catalog): Library;
  libraryIdentity(library: Library): Bytes;
  loadSection(library: Library, section: number, source: Source): void;
  audit(library: Library, section: number): Ints;
  fingerprintOf(library: Library, symbol: number): bigint;
  newSelection(kernel: Source | 0, view: View): Selection;
  addLibrary(selection: Selection, library: Library): void;
  needUndefinedOf(selection: Selection, program: Source): void;
  needRoots(selection: Selection): void;
  needName(selection: Selection, name: Bytes): number;
  finishSelection(selection: Selection): Ints;
  importedNames(selection: Selection): Longs;
  undefinedUses(selection: Selection): Longs;
  newLinker(selection: Selection, internalizes: boolean): Linker;
  prepareLink(linker: Linker): Copier;
  writeCopy(copier: Copier): Bytes;
  mismatchesOf(linker: Linker, copier: Copier): Longs;
  flagConflictsOf(copier: Copier): Ints;
}

export interface CoreExports
  extends
    ListExports,
    EditingExports,
    ModuleExports,
    PackingExports,
    StrategyExports,
    HeaderExports,
    CatalogExports,
    LinkingExports,
    PayloadExports {}
