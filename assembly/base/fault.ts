import { Fault } from '../../src/abi/faults';
import { Limit } from '../../src/abi/limits';
import { Span } from './span';

export const NONE: i32 = -1;

/** Throws in the host. The core keeps no state across calls that a throw could leave half made. */
declare function raise(
  fault: i32,
  first: i32,
  second: i32,
  module: i32,
  block: i32,
  symbol: Span,
  producer: Span,
): void;

/** Where the core is reading, for the message of a fault. */
export class Place {
  static module: i32 = NONE;
  static block: i32 = NONE;
  static symbol: Span = 0;
  static producer: Span = 0;

  static set(module: i32, block: i32 = NONE, symbol: Span = 0, producer: Span = 0): void {
    Place.producer = producer;
    Place.module = module;
    Place.block = block;
    Place.symbol = symbol;
  }
}

export function fail(fault: Fault, first: i32 = 0, second: i32 = 0): void {
  raise(fault, first, second, Place.module, Place.block, Place.symbol, Place.producer);
  unreachable();
}

export function checkLimit(count: u64, limit: Limit): void {
  if (count > u64(limit)) fail(Fault.OverLimit, limit);
}
