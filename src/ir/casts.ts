import type { Cast } from './opcodes.js';
import type { Type } from './type.js';

const KINDS: Record<Exclude<Cast, 'bitcast'>, readonly [from: string, to: string]> = {
  trunc: ['integer', 'integer'],
  zext: ['integer', 'integer'],
  sext: ['integer', 'integer'],
  fptoui: ['float', 'integer'],
  fptosi: ['float', 'integer'],
  uitofp: ['integer', 'float'],
  sitofp: ['integer', 'float'],
  fptrunc: ['float', 'float'],
  fpext: ['float', 'float'],
  ptrtoint: ['pointer', 'integer'],
  inttoptr: ['integer', 'pointer'],
  addrspacecast: ['pointer', 'pointer'],
};

/** Whether both are scalars, or both vectors of as many lanes. */
export function haveSameLanes(a: Type, b: Type): boolean {
  const lanesOf = (type: Type) => (type.kind === 'vector' ? type.length : 0);
  return lanesOf(a) === lanesOf(b) && a.isScalable === b.isScalable;
}

function canReinterpret(from: Type, to: Type): boolean {
  const [a, b] = [from.scalar, to.scalar];
  if (a.kind === 'pointer' && b.kind === 'pointer') return haveSameLanes(from, to) && a.addressSpace === b.addressSpace;
  const bitsOf = (type: Type) => type.scalar.width * (type.kind === 'vector' ? type.length : 1);
  return bitsOf(from) > 0 && bitsOf(from) === bitsOf(to) && from.isScalable === to.isScalable;
}

export function canCast(cast: Cast, from: Type, to: Type): boolean {
  if (cast === 'bitcast') return canReinterpret(from, to);
  const [a, b] = [from.scalar, to.scalar];
  if (!haveSameLanes(from, to) || a.kind !== KINDS[cast]?.[0] || b.kind !== KINDS[cast][1]) return false;
  if (cast.endsWith('trunc')) return a.width > b.width;
  if (cast.endsWith('ext')) return a.width < b.width;
  return cast !== 'addrspacecast' || a.addressSpace !== b.addressSpace;
}
