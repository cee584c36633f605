import { View } from '../abi/symbols.js';
import { BifpackError } from './diagnostics.js';

export type PointerSize = 32 | 64;

export interface ViewOptions {
  /** Which programs' view of the library to use. Default: 64. */
  readonly pointerSize?: PointerSize;
}

export interface Target {
  readonly triple: string;
  readonly dataLayout: string;
}

/** @internal */
export function viewOf(pointerSize: PointerSize): View {
  return pointerSize === 32 ? View.Narrow : View.Wide;
}

/** 64-bit architectures' ABIs with 32-bit pointers come first. */
const WIDTHS_BY_TRIPLE: readonly (readonly [RegExp, number])[] = [
  [/^\w+_32-|-\w*(x32|ilp32|abin32)$/, 32],
  [/^(\w*64\w*|amdgcn|amdgpu[\w.]*|s390x|sparcv9|bpf\w*|ve)(v[\d.]+)?(-|$)/, 64],
  [
    /^(\w*32\w*|spir|nvptx|r600|dxil|i\d86|arm\w*|thumb\w*|mips\w*|powerpc\w*|ppc\w*|sparc\w*|hexagon)(v[\d.]+)?(-|$)/,
    32,
  ],
  [/^(avr|msp430)(-|$)/, 16],
];

/** The width of a pointer in address space 0, by the layout or else by the triple, if either tells. */
export function pointerWidthOf({ dataLayout, triple }: Target): number | undefined {
  // `G1` alone is what LLVM's reader gives some modules that have no layout.
  if (dataLayout !== '' && dataLayout !== 'G1') return Number(/(?:^|-)p0?:(\d+)/.exec(dataLayout)?.[1] ?? 64);
  return WIDTHS_BY_TRIPLE.find(([pattern]) => pattern.test(triple))?.[1];
}

/** A library states one target for each view, so a link could not tell that some of its code is for another. @internal */
export function checkWidths(mains: readonly (Target & { readonly file: string })[]): void {
  const [first, ...others] = mains.filter((main) => pointerWidthOf(main) !== undefined);
  const other = others.find((main) => pointerWidthOf(main) !== pointerWidthOf(first));
  if (other === undefined) return;
  const [expected, found] = [first, other].map((main) => `${main.file} has ${pointerWidthOf(main)}-bit pointers`);
  const message = `${expected}, but ${found}; pack the modules that serve one width with --size32 and --size64`;
  throw new BifpackError('pointer-width-mismatch', message, { file: other.file });
}

/** The view that serves a program. */
export function pointerSizeOf(target: Target): PointerSize {
  return (pointerWidthOf(target) ?? 64) <= 32 ? 32 : 64;
}

/** A triple's architecture without its width, so that `spir` and `spir64` are one family, or its processor. */
export function familyOf({ triple }: Target): string {
  return triple.startsWith('amdgpu') ? 'amdgcn' : triple.split('-', 1)[0].replace(/(32|64)$/, '');
}
