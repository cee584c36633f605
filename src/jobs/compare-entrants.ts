// Reads what options say about a comparison's candidates.
import { listOf } from '../base/options.js';
import type { Entrant } from '../compare/contest.js';
import type { Files } from '../files/files.js';
import { type SplitOptions, STRATEGIES } from '../strategy/built-in.js';
import type { Choice } from '../strategy/choice.js';
import type { CompareOptions } from './compare.js';
import { checkSplitOptions, choiceOf, choiceOfPlan } from './strategy.js';

interface Parameter {
  readonly name: keyof SplitOptions;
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

const distinct = <T>(given: T | readonly T[] | undefined) => (given === undefined ? [] : [...new Set(listOf(given))]);

/** @internal */
export function entrantsOf(files: Files, options: CompareOptions, hasInputs: boolean): Entrant[] {
  const hasWorkload = options.workload !== undefined;
  const named = distinct(options.strategy);
  const usual = STRATEGIES.filter((name) => hasInputs && (hasWorkload || name !== 'profile'));
  const settings = PARAMETERS.flatMap(({ name, appliesTo, text }) =>
    distinct(options[name]).map((value) => ({
      appliesTo,
      split: checkSplitOptions({ [name]: value ?? null }),
      setting: text(value),
    })),
  );
  const strategies = (named.length > 0 ? named : usual).flatMap((given): Entrant[] => {
    const strategy = choiceOf(files, given, hasWorkload);
    const own = settings.filter(({ appliesTo }) => appliesTo(strategy));
    if (own.length === 0) return [{ kind: 'strategy', strategy, split: {} }];
    return own.map(({ split, setting }) => {
      const isNamed = own.length > 1 || split.sectionSize !== undefined;
      return { kind: 'strategy', strategy, split, setting: isNamed ? setting : undefined };
    });
  });
  return [
    ...strategies,
    ...distinct(options.plan).map((plan): Entrant => ({
      kind: 'plan',
      strategy: choiceOfPlan(files, plan),
      split: {},
    })),
    ...distinct(options.package).map((given): Entrant => ({
      kind: 'package',
      file: files.open(given, 'package', options),
    })),
  ];
}
