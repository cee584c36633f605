import { View } from '../abi/symbols.js';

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

/** The width of a pointer in address space 0, or nothing if the module states no layout. */
export function pointerWidthOf({ dataLayout }: Target): number | undefined {
  return dataLayout === '' ? undefined : Number(/(?:^|-)p0?:(\d+)/.exec(dataLayout)?.[1] ?? 64);
}

/** The view that serves a program. */
export function pointerSizeOf(target: Target): PointerSize {
  const width =
    pointerWidthOf(target) ?? (/^(spir|spirv32|nvptx|r600|wasm32|i\d86)(-|$)/.test(target.triple) ? 32 : 64);
  return width <= 32 ? 32 : 64;
}

/** A triple's architecture without its width, so that `spir` and `spir64` are one family. */
export function familyOf({ triple }: Target): string {
  return triple.split('-', 1)[0].replace(/(32|64)$/, '');
}
