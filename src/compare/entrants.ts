// Which candidates a comparison's strategies and settings stand for.
import { usageError } from '../base/diagnostics.js';
import type { SplitOptions } from '../strategy/built-in.js';
import type { Choice } from '../strategy/choice.js';
import { combinationsOf, type ParamSweep, type ParamWatch } from '../strategy/params.js';
import type { Entrant } from './contest.js';
import { paramsText } from './verdict.js';

type Setting = 'sectionSize' | 'sectionBytes' | 'sizeLimit';

interface Parameter {
  readonly name: Setting;
  readonly flag: string;
  readonly appliesTo: (strategy: Choice) => boolean;
  readonly text: (value: number) => string;
}

const hasSize = (strategy: Choice) => typeof strategy === 'string' && strategy !== 'per-function';

/** Each is another way to say how large sections are, so their values are tried side by side and never combined. */
const PARAMETERS: readonly Parameter[] = [
  { name: 'sectionSize', flag: '--section-size', appliesTo: hasSize, text: String },
  {
    name: 'sectionBytes',
    flag: '--section-bytes',
    appliesTo: (strategy) => strategy === 'size',
    text: (value) => `${value} bytes`,
  },
  {
    name: 'sizeLimit',
    flag: '--size-limit',
    appliesTo: (strategy) => hasSize(strategy) && strategy !== 'sequential',
    text: (value) => `limit ${value}`,
  },
];

type Values = Readonly<Record<Setting, readonly number[]>>;

function atEachSize(strategy: Choice, values: Values): Entrant[] {
  const settings = PARAMETERS.filter(({ appliesTo }) => appliesTo(strategy)).flatMap(({ name, text }) =>
    Array.from(new Set(values[name]), (value) => ({ split: { [name]: value } as SplitOptions, setting: text(value) })),
  );
  if (settings.length === 0) return [{ kind: 'strategy', strategy, split: {} }];
  return settings.map(({ split, setting }) => {
    const isNamed = settings.length > 1 || split.sectionSize !== undefined;
    return { kind: 'strategy', strategy, split, setting: isNamed ? setting : undefined };
  });
}

/** Each strategy at each of the settings that apply to it. */
export function entrantsOf(
  strategies: readonly Choice[],
  values: Values,
  sweep: ParamSweep,
  watch: ParamWatch,
): Entrant[] {
  const unused = PARAMETERS.find(({ name, appliesTo }) => values[name].length > 0 && !strategies.some(appliesTo));
  if (unused) throw usageError(`no candidate takes ${unused.flag}; a strategy of your own takes --param`);
  if (strategies.every((strategy) => typeof strategy === 'string')) watch.checkAllWereRead();
  return strategies.flatMap((strategy) => {
    if (typeof strategy === 'string') return atEachSize(strategy, values);
    return combinationsOf(sweep).map((params): Entrant => {
      const bound = { origin: strategy.origin, run: watch.bind(strategy.run, params) };
      return { kind: 'strategy', strategy: bound, split: {}, params, setting: paramsText(params) };
    });
  });
}
