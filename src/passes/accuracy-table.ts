import type { Diagnostic } from '../base/diagnostics.js';
import { IGC_VARIANTS } from './igc-variants.js';
import { type Complain, isObject, objectOf } from './json-input.js';

/** From the most accurate to the least: correctly rounded, high, low, and enhanced performance. */
export type AccuracyLevel = 'cr' | 'high' | 'low' | 'ep';

/** Which function serves which error budget. What is left out is as in IGC. */
export interface AccuracyTable {
  /** By callee: the function for each level that it has. */
  readonly builtins: Readonly<Record<string, Readonly<Partial<Record<AccuracyLevel, string | null>>>>>;
  /** The name of the call attribute, and of the `fdiv` metadata, that holds the budget. */
  readonly attribute?: string;
  /** The least budget, in ULP, of each level. */
  readonly thresholds?: {
    readonly highFrom?: number;
    readonly lowFrom?: number;
    /** For a callee that returns a scalar `float`. */
    readonly epFromFloat?: number;
    readonly epFromOther?: number;
    /** A `float` division with a smaller budget becomes a call. */
    readonly fdivKeptFrom?: number;
  };
  /** `null` turns a rule off. */
  readonly special?: {
    /** A callee that is no key is looked up again from where its name has this. */
    readonly cropMarker?: string | null;
    /** A callee with this in its name may ask for `cr`. */
    readonly sqrtMarker?: string | null;
    /** The correctly rounded `float` division. */
    readonly divideFloat?: string | null;
  };
}

/** @internal */
export interface Rules extends Required<NonNullable<AccuracyTable['thresholds'] & AccuracyTable['special']>> {
  readonly builtins: ReadonlyMap<string, AccuracyTable['builtins'][string]>;
  readonly attribute: string;
  readonly warnings: readonly Diagnostic[];
}

const ATTRIBUTE = 'fpbuiltin-max-error';
const THRESHOLDS = { highFrom: 1, lowFrom: 4, epFromFloat: 2 ** 12, epFromOther: 2 ** 26, fdivKeptFrom: 2.5 };
const SPECIAL = {
  cropMarker: '_spirv_ocl_',
  sqrtMarker: '__spirv_ocl_sqrt',
  divideFloat: '__builtin_spirv_divide_cr_f32_f32',
};
const NO_VARIANTS = { cr: null, high: null, low: null, ep: null };

const isName = (value: unknown): value is string => typeof value === 'string' && /^[^\0]+$/.test(value);
const NAME_OR_NULL = { wanted: 'a name or null', test: (value: unknown) => value === null || isName(value) };
const NUMBER = { wanted: 'a number', test: Number.isFinite };

/** `defaults`, with the checked entries of `given` over them. */
function overlay<T extends object>(
  where: string,
  given: unknown,
  defaults: T,
  form: typeof NUMBER,
  complain: Complain,
): T {
  if (!isObject(given)) throw complain(`${where} must be an object`);
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [key, value] of entries) {
    if (!Object.hasOwn(defaults, key))
      throw complain(`${where} has "${key}"; it takes ${Object.keys(defaults).join(', ')}`);
    if (!form.test(value)) throw complain(`${where}.${key} is ${JSON.stringify(value)}; it must be ${form.wanted}`);
  }
  return { ...defaults, ...Object.fromEntries(entries) };
}

/** @internal Takes a table, a JSON file of one, or nothing for IGC's. */
export function rulesOf(given: unknown = { builtins: IGC_VARIANTS }): Rules {
  const [table, complain] = objectOf(given, 'table', 'bad-accuracy-table');
  const { builtins, attribute = ATTRIBUTE, thresholds = {}, special = {}, ...rest } = table;
  if (!isObject(builtins)) throw complain('a table needs "builtins", an object of callees and their variants');
  if (!isName(attribute)) throw complain('attribute must be a name');
  const limits = overlay('thresholds', thresholds, THRESHOLDS, NUMBER, complain);
  if (limits.highFrom > limits.lowFrom || limits.lowFrom > Math.min(limits.epFromFloat, limits.epFromOther)) {
    throw complain('the thresholds must not fall from highFrom to lowFrom to epFromFloat and epFromOther');
  }
  const variantsOf = (key: string) => overlay(`builtins.${key}`, builtins[key], NO_VARIANTS, NAME_OR_NULL, complain);
  // A file may carry notes of its own, but a misspelt key must not pass in silence.
  const ignored = Object.keys(rest).join(', ');
  const { message, file } = complain(`ignoring ${ignored}; a table has builtins, attribute, thresholds and special`);
  return {
    builtins: new Map(Object.keys(builtins).map((key) => [key, variantsOf(key)])),
    attribute,
    ...limits,
    ...overlay('special', special, SPECIAL, NAME_OR_NULL, complain),
    warnings: ignored ? [{ code: 'accuracy-unknown-key', message, file }] : [],
  };
}
