import { ADDITIONS } from '../abi/releases.js';

export interface AttributeKind {
  readonly name: string;
  readonly release: number;
  readonly takes: 'nothing' | 'number' | 'other';
}

/** LLVM's own attributes. Kind `n` stands at `n - 1`. */
export const ATTRIBUTE_KINDS: readonly AttributeKind[] = ADDITIONS.flatMap(({ release, attributes }) =>
  Array.from(attributes.matchAll(/(\w+)([=:]?)/g), ([, name, mark]) => {
    return { name, release, takes: mark === '=' ? 'number' : mark === ':' ? 'other' : 'nothing' } as const;
  }),
);
