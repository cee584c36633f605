// Which candidates a comparison's strategies and settings stand for.
import type { SplitOptions } from '../strategy/built-in.js';
import type { Choice } from '../strategy/choice.js';
import type { Entrant } from './contest.js';

type Setting = 'sectionSize' | 'sectionBytes' | 'sizeLimit';

interface Parameter {
  readonly name: Setting;
  readonly appliesTo: (strategy: Choice) => boolean;
  readonly text: (value: number) => string;
}

const hasSize = (strategy: Choice) => typeof strategy === 'string' && strategy !== 'per-function';

/** Each is another way to say how large sections are, so their values are tried side by side and never combined. */
const PARAMETERS: readonly Parameter[] = [
  { name: 'sectionSize', appliesTo: hasSize, text: String },
  { name: 'sectionBytes', appliesTo: (strategy) => strategy === 'size', text: (value) => `${value} bytes` },
  {
    name: 'sizeLimit',
    appliesTo: (strategy) => hasSize(strategy) && strategy !== 'sequential',
    text: (value) => `limit ${value}`,
  },
];

/** A strategy at each of the settings that apply to it. */
export function entrantsOf(strategy: Choice, values: Readonly<Record<Setting, readonly number[]>>): Entrant[] {
  const settings = PARAMETERS.filter(({ appliesTo }) => appliesTo(strategy)).flatMap(({ name, text }) =>
    Array.from(new Set(values[name]), (value) => ({ split: { [name]: value } as SplitOptions, setting: text(value) })),
  );
  if (settings.length === 0) return [{ kind: 'strategy', strategy, split: {} }];
  return settings.map(({ split, setting }) => {
    const isNamed = settings.length > 1 || split.sectionSize !== undefined;
    return { kind: 'strategy', strategy, split, setting: isNamed ? setting : undefined };
  });
}
