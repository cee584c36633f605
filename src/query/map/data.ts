/** What the map's page holds. A symbol is a place in the lists that say "by symbol". Every name is printable. */
export interface MapData {
  /** By symbol. */
  readonly names: readonly string[];
  readonly bytes: readonly number[];
  readonly references: readonly (readonly number[])[];
  /** By symbol: a place in `familyNames`. */
  readonly families: readonly number[];
  readonly familyNames: readonly string[];
  /** By symbol: a place in `natureNames`, which are such as `internal function`. */
  readonly natures: readonly number[];
  readonly natureNames: readonly string[];
  /** Those of the view. */
  readonly sections: readonly MapSection[];
  readonly programs: readonly MapProgram[];
}

export interface MapSection {
  readonly id: number;
  readonly bytes: number;
  /** With the copies. */
  readonly definitions: readonly number[];
}

export interface MapProgram {
  readonly name: string;
  readonly needed: readonly number[];
  /** The ids of those that it loads. */
  readonly sections: readonly number[];
}
