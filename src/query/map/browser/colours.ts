// What a tile's colour says: how it relates to the chosen symbol, else how programs use it, else only its group.
import type { Group, Use } from './library.js';
import { holders } from './library.js';

export interface Shade {
  readonly name: string;
  readonly fill: string;
  readonly ink: string;
}

export interface Colouring {
  /** For the legend, most telling first. Empty if colour only tells groups apart. */
  readonly shades: readonly Shade[];
  readonly of: (symbol: number, group: Group) => Shade;
}

export interface Selection {
  readonly symbol: number;
  readonly reaches: ReadonlySet<number>;
  readonly reachedBy: ReadonlySet<number>;
}

export const INK = '#1f2328';
export const GREY = '#dfe3e8';
// After Okabe and Ito, for readers who are colour-blind.
const NEEDED = { name: 'needed', fill: '#00845f', ink: '#fff' };
const IN_VAIN = { name: 'loaded in vain', fill: '#f0b03f', ink: INK };
const UNTOUCHED = { name: 'untouched', fill: GREY, ink: INK };
const CHOSEN = { name: 'chosen', fill: INK, ink: '#fff' };
export const REACHED = { name: 'it reaches', fill: '#0072b2', ink: '#fff' };
export const REACHING = { name: 'reaches it', fill: '#dd8fba', ink: INK };
const UNRELATED = { name: 'unrelated', fill: GREY, ink: INK };
const TINTS = ['#9ecae9', '#f5c58f', '#a5d6b5', '#d9b8dd', '#eadf94', '#f2b1ab', '#9fd8d6', '#b9c0ee'].map((fill) => ({
  name: '',
  fill,
  ink: INK,
}));

export function byRelation({ symbol: chosen, reaches, reachedBy }: Selection): Colouring {
  return {
    shades: [CHOSEN, REACHED, REACHING, UNRELATED],
    of: (symbol) =>
      symbol === chosen ? CHOSEN : reaches.has(symbol) ? REACHED : reachedBy.has(symbol) ? REACHING : UNRELATED,
  };
}

export function byUse({ needed, sections }: Use): Colouring {
  return {
    shades: [NEEDED, IN_VAIN, UNTOUCHED],
    of(symbol, { section }) {
      const isLoaded = section ? sections.has(section.id) : holders[symbol].some(({ id }) => sections.has(id));
      return !isLoaded ? UNTOUCHED : needed.has(symbol) ? NEEDED : IN_VAIN;
    },
  };
}

const tints = new Map<Group, Shade>();

/** Groups are first seen by size, which is the order of the layout, so neighbours differ. */
export const BY_GROUP: Colouring = {
  shades: [],
  of: (_, group) => tints.get(group) ?? (tints.set(group, TINTS[tints.size % TINTS.length]).get(group) as Shade),
};
