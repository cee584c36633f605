import { GlobalKind } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints, List, pair } from '../base/list';
import { Rows } from '../base/rows';
import { byteAt, lengthOf, Span, spanOf, startOf, startsWith } from '../base/span';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Plan } from './plan';
import { followUsers } from './sequential';

const UNDERSCORE = 95;

function isDigit(byte: i32): bool {
  return u32(byte - 48) <= 9;
}

/** What overloads share: `sin` of `_Z3sinDv4_f`, and `__ocml_sin` of `__ocml_sin_f32`. */
export function stemOf(name: Span): Span {
  let start = 2;
  let length = 0;
  if (startsWith(name, '_Z')) {
    while (start < lengthOf(name) && isDigit(byteAt(name, start)) && length < lengthOf(name)) {
      length = length * 10 + byteAt(name, start++) - 48;
    }
    return length > 0 && start + length <= lengthOf(name) ? spanOf(startOf(name) + start, length) : name;
  }
  // Without mangling, the types follow as words with a width in them.
  length = lengthOf(name);
  for (let at = length - 1, hasDigit = false; at > 1; at--) {
    if (byteAt(name, at) != UNDERSCORE) hasDigit = hasDigit || isDigit(byteAt(name, at));
    else if (!hasDigit) break;
    else {
      length = at;
      hasDigit = false;
    }
  }
  return spanOf(startOf(name), length);
}

/** The definitions that share a stem, numbered in order of first appearance. */
export class Families {
  readonly of: Ints;
  readonly members: Rows;

  constructor(graph: Graph) {
    const stems = new Interner();
    const pairs = new List<u64>();
    const familyOf = ints();
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      familyOf.push(stems.add(stemOf(graph.nameOf(symbol))));
      pairs.push(pair(familyOf.last, symbol));
    }
    this.of = familyOf;
    this.members = Rows.fromPairs(stems.count, pairs);
  }
}

/** Overloads together. A section takes whole families up to `capacity` functions; only a larger family is cut, evenly. */
export function planFamilies(graph: Graph, constraints: Constraints, capacity: i32): Plan {
  const members = new Families(graph).members;
  const plan = new Plan(graph.count, NONE);
  const functions = ints();
  let bin = 0;
  let load = 0;
  for (let family = 0; family < members.count; family++) {
    functions.clear();
    for (let at = members.start(family); at < members.end(family); at++) {
      if (graph.kindOf(members.items[at]) != GlobalKind.Variable) functions.push(members.items[at]);
    }
    if (functions.length == 0) continue;
    if (load > 0 && functions.length > capacity - load) {
      bin++;
      load = 0;
    }
    const parts = (functions.length - 1) / capacity + 1;
    for (let at = 0; at < functions.length; at++)
      plan.bins[functions[at]] = bin + i32((i64(at) * parts) / functions.length);
    bin += parts - 1;
    load = parts > 1 ? capacity : load + functions.length;
  }
  return followUsers(graph, constraints, plan, true);
}
