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
export class FaultSite {
  static module: i32 = NONE;
  static block: i32 = NONE;
  static symbol: Span = 0;
  static producer: Span = 0;

  static set(module: i32, block: i32 = NONE, symbol: Span = 0, producer: Span = 0): void {
    FaultSite.producer = producer;
    FaultSite.module = module;
    FaultSite.block = block;
    FaultSite.symbol = symbol;
  }
}

export function fail(fault: Fault, first: i32 = 0, second: i32 = 0): void {
  raise(fault, first, second, FaultSite.module, FaultSite.block, FaultSite.symbol, FaultSite.producer);
  unreachable();
}

export function checkLimit(count: u64, limit: Limit): void {
  if (count > u64(limit)) fail(Fault.OverLimit, limit);
}
