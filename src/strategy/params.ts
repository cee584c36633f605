// The settings that `--param` hands to a user's strategy.
import { usageError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import { listOf, shown } from '../base/options.js';
import type { Choice } from './choice.js';
import type { Params, ParamValue, Strategy } from './custom.js';

/** For each name, the values to try. @internal */
export type ParamSweep = ReadonlyMap<string, readonly ParamValue[]>;

const MOST_COMBINATIONS = 1000;

function valueOf(word: string): ParamValue {
  if (word === 'true' || word === 'false') return word === 'true';
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(word) ? Number(word) : word;
}

function entriesOf(given: unknown): [string, unknown[]][] {
  if (typeof given === 'object' && given !== null && !Array.isArray(given))
    return Object.entries(given).map(([name, values]) => [name, [values].flat()]);
  const [, name, values] = (typeof given === 'string' && /^\s*([^=\s]+)\s*=(.*)$/s.exec(given)) || [];
  if (name === undefined) throw usageError(`--param is ${shown(given)}; it must be NAME=VALUE, or NAME=V1,V2`);
  return [[name, values.split(',').map((word) => valueOf(word.trim()))]];
}

/** Takes `NAME=V1,V2`, an object of values or of lists of them, or a list of either. @internal */
export function sweepOf(given: unknown): ParamSweep {
  const sweep = new Map<string, ParamValue[]>();
  const isValue = (it: unknown): it is ParamValue =>
    typeof it === 'string' ? it !== '' : it === !!it || Number.isFinite(it);
  for (const [name, values] of given === undefined ? [] : listOf(given).flatMap(entriesOf)) {
    if (values.length === 0 || !values.every(isValue))
      throw usageError(`--param ${printable(name)} needs values that are numbers, words, true or false`);
    sweep.set(name, [...new Set([...(sweep.get(name) ?? []), ...values])]);
  }
  if ([...sweep.values()].reduce((count, { length }) => count * length, 1) > MOST_COMBINATIONS)
    throw usageError(`--param gives more than ${MOST_COMBINATIONS} combinations of values`);
  return sweep;
}

/** The first name changes fastest. @internal */
export function combinationsOf(sweep: ParamSweep): Params[] {
  let all: Params[] = [{}];
  for (const [name, values] of sweep) all = values.flatMap((value) => all.map((it) => ({ ...it, [name]: value })));
  return all;
}

/** For a pack, which has one value of each. @internal */
export function withParams(choice: Choice, given: unknown): Choice {
  const sweep = sweepOf(given);
  const [params, another] = combinationsOf(sweep);
  if (another) throw usageError('a pack takes one value of each --param; compare takes several');
  const watch = new ParamWatch([...sweep.keys()]);
  if (typeof choice === 'string') {
    watch.checkAllWereRead();
    return choice;
  }
  const bound = watch.bind(choice.run, params);
  const run: Strategy = (library) => {
    const plan = bound(library);
    watch.checkAllWereRead();
    return plan;
  };
  return { ...choice, run };
}

/** Hands params to strategies and notes which they read, since one that none reads is most likely misspelt. @internal */
export class ParamWatch {
  readonly #unread: Set<string>;

  constructor(names: readonly string[]) {
    this.#unread = new Set(names);
  }

  bind(strategy: Strategy, values: Params): Strategy {
    const params = {};
    for (const [name, value] of Object.entries(values)) {
      const get = () => (this.#unread.delete(name), value);
      Object.defineProperty(params, name, { get, enumerable: true });
    }
    return (library) => strategy({ ...library, params });
  }

  checkAllWereRead(): void {
    const [name] = [...this.#unread].map(printable);
    if (name !== undefined)
      throw usageError(`no candidate takes --param ${name}: no strategy of your own read params.${name}`);
  }
}
