// Reads what options say about strategies, plans and workloads.
import { resolve } from 'node:path';
import { fileError, usageError } from '../base/diagnostics.js';
import { type Input, isInput, nameOfInput, openInput, type ReadOptions, readText } from '../files/read.js';
import { checkCount, checkOptionNames, listOf } from '../base/options.js';
import type { Choice, Workload } from '../strategy/choice.js';
import { type Plan, planOf, type Strategy } from '../strategy/custom.js';
import { type SplitOptions, STRATEGIES, type StrategyName } from '../strategy/built-in.js';
import { undefinedFunctionsOf } from '../core/linker.js';
import { parseWorkload, type Program, programOf } from '../formats/workload.js';
import { isModulePath } from './pack-job.js';

/** A built-in strategy's name, a function, or the path of a module whose default export is one. */
export type StrategyChoice = StrategyName | Strategy | `${string}.${'js' | 'mjs' | 'cjs'}`;

function loadStrategy(path: string): Strategy {
  const require = process.getBuiltinModule('node:module').createRequire(resolve(path));
  let exported: Strategy | { default?: Strategy };
  try {
    exported = require(resolve(path)) as typeof exported;
  } catch (error) {
    throw fileError('strategy-failed', path, `cannot load the strategy: ${String(error).split('\n', 1)[0]}`);
  }
  const strategy = typeof exported === 'function' ? exported : exported.default;
  if (typeof strategy !== 'function') throw fileError('strategy-failed', path, 'its default export is not a function');
  return strategy;
}

/** @internal */
export function choiceOf(strategy: StrategyChoice, hasWorkload: boolean): Choice {
  if (typeof strategy === 'function') return { origin: strategy.name || 'strategy', run: strategy };
  if (isModulePath(strategy)) return { origin: strategy, run: loadStrategy(strategy) };
  if (!STRATEGIES.includes(strategy)) {
    throw usageError(`the strategy is "${strategy}"; it must be one of ${STRATEGIES.join(', ')}, or a .mjs file`);
  }
  if (strategy === 'profile' && !hasWorkload) throw usageError('the strategy "profile" needs --workload');
  return strategy;
}

/** @internal */
export function choiceOfPlan(given: Plan | Input): Choice {
  const origin = isInput(given) ? nameOfInput(given, 'plan') : 'plan';
  let value: unknown = given;
  try {
    if (isInput(given)) value = JSON.parse(readText(given));
  } catch (error) {
    throw error instanceof SyntaxError
      ? fileError('bad-plan', origin, `the plan is not JSON: ${error.message}`)
      : error;
  }
  const plan = planOf(value, origin);
  return { origin, run: () => plan };
}

/** @internal */
export function workloadOf(given: Input | readonly Program[] | undefined): Workload | undefined {
  if (given === undefined) return undefined;
  if (!isInput(given)) {
    return {
      name: 'workload',
      programs: listOf(given).map((row, at) => programOf(row, 'workload', `program ${at + 1}`)),
    };
  }
  const name = nameOfInput(given, 'workload');
  return { name, programs: parseWorkload(readText(given), name) };
}

/** @internal */
export function checkSplitOptions({ sectionSize, sectionBytes, sizeLimit }: SplitOptions): SplitOptions {
  if (sectionSize !== undefined) checkCount('the section size', sectionSize);
  if (sectionBytes !== undefined) checkCount('the number of section bytes', sectionBytes);
  if (sizeLimit !== undefined && !(Number.isFinite(sizeLimit) && sizeLimit > 0)) {
    throw usageError(`the size limit is ${sizeLimit}; it must be a positive number, such as 1.5`);
  }
  return { sectionSize, sectionBytes, sizeLimit };
}

/** Lists the functions that each kernel uses and does not define, without LLVM's intrinsics. */
export function recordWorkload(kernels: Input | readonly Input[], options: ReadOptions = {}): Program[] {
  checkOptionNames(options, { llvmAs: true });
  const modules = listOf(kernels).map((kernel, at) => openInput(kernel, `kernel ${at + 1}`, options));
  return undefinedFunctionsOf(modules).map((used, at) => {
    return { name: modules[at].name, calls: used.filter((name) => !name.startsWith('llvm.')).sort() };
  });
}
