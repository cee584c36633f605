// How likely a program is to call each builtin, going by its name alone.
import { NONE } from '../base/fault';
import { List } from '../base/list';
import { byteAt, lengthOf, Span, spells, startOf, startsWith } from '../base/span';
import { Graph } from '../graph/graph';
import { Families, stemOf } from './families';

/** About what a real OpenCL program calls, beside the builtins that are named below. */
const CALLS_PER_PROGRAM = 5.0;
const LIKELIEST_GUESS = 0.3;
/** Programs do not spell names that start with two underscores, although front ends may. */
const RESERVED_WEIGHT = 0.05;

/** Whatever a kernel computes, it must ask where it is. */
const POSITION = 'get_global_id';
const POSITION_CHANCE = 0.8;
/** What a kernel needs in order to work with its group, and what clang calls for a sampler. */
const PLUMBING: StaticArray<string> = [
  'get_local_id',
  'get_group_id',
  'get_local_size',
  'get_global_size',
  'barrier',
  '__translate_sampler_initializer',
];
const PLUMBING_CHANCE = 0.25;

export function reals(count: i32): List<f64> {
  return new List<f64>().grow(count, 0);
}

function isAt(name: Span, at: i32, letter: string): bool {
  return at < lengthOf(name) && byteAt(name, at) == letter.charCodeAt(0);
}

/** Among overloads, short signatures are common, and so are `float`, `int`, vectors of 2 or 4, and global memory. */
function weightOfOverload(name: Span): f64 {
  const stem = stemOf(name);
  const length = f64(lengthOf(name) - lengthOf(stem) + 1);
  if (!startsWith(name, '_Z')) return 1 / (length * length);
  let space = 1.0;
  let width = 1.0;
  let half = 1.0;
  let element = 0.5;
  for (let at = i32(startOf(stem) - startOf(name)) + lengthOf(stem); at < lengthOf(name); at++) {
    if (isAt(name, at, 'f') || isAt(name, at, 'i')) element = 1;
    else if (isAt(name, at, 'A') && isAt(name, at + 1, 'S')) space = isAt(name, at + 2, '1') ? 1 : 0.25;
    else if (!isAt(name, at, 'D')) continue;
    else if (isAt(name, at + 1, 'h')) half = 0.2;
    else if (isAt(name, at + 1, 'v')) width = isAt(name, at + 2, '2') || isAt(name, at + 2, '4') ? 1 : 0.5;
  }
  return (space * width * half * element) / (length * length);
}

/** As in any language, short words are the common ones: `sin` more than `sub_group_scan`. */
function weightOfFamily(stem: Span, overloads: f64): f64 {
  const length = f64(lengthOf(stem) + 2);
  return ((startsWith(stem, '__') ? RESERVED_WEIGHT : 1) * sqrt(sqrt(overloads))) / (length * length);
}

function knownChanceOf(stem: Span): f64 {
  if (spells(stem, POSITION)) return POSITION_CHANCE;
  for (let at = 0; at < PLUMBING.length; at++) if (spells(stem, PLUMBING[at])) return PLUMBING_CHANCE;
  return 0;
}

export class Guess {
  /** By symbol: its share of the calls of its family. */
  readonly shares: List<f64>;
  /** By symbol: the chance that a program calls it. */
  readonly chances: List<f64>;

  constructor(graph: Graph, families: Families) {
    const members = families.members;
    const shares = reals(graph.count);
    const chances = reals(graph.count);
    const weights = reals(members.count);
    const known = reals(members.count);
    let sum = 0.0;
    for (let family = 0; family < members.count; family++) {
      let overloads = 0.0;
      let weight = 0.0;
      for (let at = members.start(family); at < members.end(family); at++) {
        const symbol = members.items[at];
        if (!graph.isBuiltin(symbol)) continue;
        const part = graph.twins[symbol] == NONE ? 1.0 : 0.5;
        shares[symbol] = weightOfOverload(graph.nameOf(symbol));
        overloads += part;
        weight += part * shares[symbol];
      }
      if (overloads == 0) continue;
      for (let at = members.start(family); at < members.end(family); at++) shares[members.items[at]] /= weight;
      const stem = stemOf(graph.nameOf(members.item(family, 0)));
      weights[family] = weightOfFamily(stem, overloads);
      known[family] = knownChanceOf(stem);
      sum += weights[family];
    }
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      if (shares[symbol] == 0) continue;
      const family = families.of[symbol];
      const guessed = min(LIKELIEST_GUESS, (shares[symbol] * weights[family] * CALLS_PER_PROGRAM) / sum);
      chances[symbol] = max(guessed, min(1.0, shares[symbol]) * known[family]);
    }
    this.shares = shares;
    this.chances = chances;
  }
}
