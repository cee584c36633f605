// Reads the strategies, plans and workloads that options name.
import { resolve } from 'node:path';
import { fileError, usageError } from '../../base/diagnostics.js';
import { jsonOf } from '../../base/json.js';
import { listOf } from '../../base/options.js';
import { type Files, type Input, isInput } from '../../files/files.js';
import { here } from '../../files/locate.js';
import { parseWorkload, type Program, programOf } from '../../formats/workload.js';
import { isModulePath } from '../../options/table.js';
import type { Choice, StrategyChoice, Workload } from '../../strategy/choice.js';
import { type Plan, planOf, type Strategy } from '../../strategy/custom.js';

function loadStrategy(files: Files, path: string): Strategy {
  const require = process.getBuiltinModule('node:module').createRequire(resolve(here(path)));
  let exported: Strategy | { default?: Strategy };
  try {
    exported = require(resolve(here(path))) as typeof exported;
  } catch (error) {
    throw fileError('strategy-failed', path, `cannot load the strategy: ${String(error).split('\n', 1)[0]}`);
  }
  // So that it counts among the inputs.
  files.bytes(path, path);
  const strategy = typeof exported === 'function' ? exported : exported.default;
  if (typeof strategy !== 'function') throw fileError('strategy-failed', path, 'its default export is not a function');
  return strategy;
}

export function choiceOf(files: Files, strategy: StrategyChoice, hasWorkload: boolean): Choice {
  if (typeof strategy === 'function') return { origin: strategy.name || 'strategy', run: strategy };
  if (isModulePath(strategy)) return { origin: strategy, run: loadStrategy(files, strategy) };
  if (strategy === 'profile' && !hasWorkload) throw usageError('the strategy "profile" needs --workload');
  return strategy;
}

export function choiceOfPlan(files: Files, given: Plan | Input): Choice {
  const file = isInput(given) ? files.text(given, 'plan') : undefined;
  const origin = file?.name ?? 'plan';
  const plan = planOf(file ? jsonOf(file, 'bad-plan') : given, origin);
  return { origin, run: () => plan };
}

export function workloadOf(files: Files, given: Input | readonly Program[] | undefined): Workload | undefined {
  if (given === undefined) return undefined;
  if (!isInput(given)) {
    return {
      name: 'workload',
      programs: listOf(given).map((row, at) => programOf(row, 'workload', `program ${at + 1}`)),
    };
  }
  const { name, text } = files.text(given, 'workload');
  return { name, programs: parseWorkload(text, name) };
}
