// What the rules for metadata are made of.
import { Constant } from './constant.js';
import type { Metadata } from './metadata.js';
import type { Type } from './type.js';

/** What a node must be, and whether it is. */
export type Rule<Owner> = readonly [wanted: string, holds: (node: Metadata, owner: Owner) => boolean];

export const constantIn = (node: Metadata | null | undefined) =>
  node?.value instanceof Constant ? node.value : undefined;
export const isInteger = (node: Metadata | null | undefined, width?: number) =>
  constantIn(node)?.kind === 'integer' && (width === undefined || constantIn(node)?.type.width === width);
export const isTuple = (node: Metadata, length: number) => node.kind === 'tuple' && node.operands.length === length;

/** Pairs of bounds, in ascending order, that neither touch nor are empty. */
export function isRange(node: Metadata, type: Type | undefined): boolean {
  const bounds = node.operands.map(constantIn);
  if (bounds.length === 0 || bounds.length % 2 !== 0) return false;
  if (!bounds.every((bound) => bound?.kind === 'integer' && bound.type === (type ?? bounds[0]?.type))) return false;
  const values = bounds.map((bound) => bound?.signed as bigint);
  return values.length === 2
    ? values[0] !== values[1]
    : values.every((value, at) => at === 0 || values[at - 1] < value);
}

export function judge<Owner>(rules: Record<string, Rule<Owner>>) {
  return (name: string, node: Metadata, owner: Owner): string | undefined =>
    Object.hasOwn(rules, name) && !rules[name][1](node, owner) ? `!${name} must be ${rules[name][0]}` : undefined;
}
