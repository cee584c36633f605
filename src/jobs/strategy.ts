// Reads what options say about strategies, plans and workloads.
import { resolve } from 'node:path';
import { fileError, usageError } from '../base/diagnostics.js';
import { type Files, type Input, type ReadOptions, isInput } from '../files/files.js';
import { importsOf } from '../files/imports.js';
import { checkCount, checkOptionNames, listOf, shown } from '../base/options.js';
import type { Choice, Workload } from '../strategy/choice.js';
import { type Plan, planOf, type Strategy } from '../strategy/custom.js';
import { type SplitOptions, STRATEGIES, type StrategyName } from '../strategy/built-in.js';
import { undefinedFunctionsOf } from '../core/linker.js';
import { formatWorkload, parseWorkload, type Program, programOf } from '../formats/workload.js';
import { isModulePath } from './pack-job.js';

/** A built-in strategy's name, a function, or the path of a module whose default export is one. */
export type StrategyChoice = StrategyName | Strategy | `${string}.${'js' | 'mjs' | 'cjs'}`;

function loadStrategy(files: Files, path: string): Strategy {
  for (const file of [path, ...importsOf(path)]) files.count(file);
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
export function choiceOf(files: Files, strategy: StrategyChoice, hasWorkload: boolean): Choice {
  if (typeof strategy === 'function') return { origin: strategy.name || 'strategy', run: strategy };
  if (isModulePath(strategy)) return { origin: strategy, run: loadStrategy(files, strategy) };
  if (!STRATEGIES.includes(strategy)) {
    throw usageError(`the strategy is ${shown(strategy)}; it must be one of ${STRATEGIES.join(', ')}, or a .mjs file`);
  }
  if (strategy === 'profile' && !hasWorkload) throw usageError('the strategy "profile" needs --workload');
  return strategy;
}

/** @internal */
export function choiceOfPlan(files: Files, given: Plan | Input): Choice {
  const file = isInput(given) ? files.text(given, 'plan') : undefined;
  const origin = file?.name ?? 'plan';
  let value: unknown = given;
  try {
    if (file) value = JSON.parse(file.text);
  } catch (error) {
    throw fileError('bad-plan', origin, `the plan is not JSON: ${(error as SyntaxError).message}`);
  }
  const plan = planOf(value, origin);
  return { origin, run: () => plan };
}

/** @internal */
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

/** @internal */
export function checkSplitOptions({ sectionSize, sectionBytes, sizeLimit }: SplitOptions): SplitOptions {
  if (sectionSize !== undefined) checkCount('the section size', sectionSize);
  if (sectionBytes !== undefined) checkCount('the number of section bytes', sectionBytes);
  if (sizeLimit !== undefined && !(Number.isFinite(sizeLimit) && sizeLimit > 0)) {
    throw usageError(`the size limit is ${shown(sizeLimit)}; it must be a positive number, such as 1.5`);
  }
  return { sectionSize, sectionBytes, sizeLimit };
}

/** @internal */
export function workloadJob(files: Files, kernels: Input | readonly Input[], options: ReadOptions): Program[] {
  checkOptionNames(options, { llvmAs: true });
  const modules = listOf(kernels).map((kernel, at) => files.open(kernel, `kernel ${at + 1}`, options));
  return undefinedFunctionsOf(modules).map((used, at) => {
    return { name: modules[at].name, calls: used.filter((name) => !name.startsWith('llvm.')).sort() };
  });
}

/** @internal */
export function writeWorkload(files: Files, kernels: readonly string[], path: string, options: ReadOptions): Program[] {
  files.willWrite(path, 'text');
  const programs = workloadJob(files, files.expand(kernels), options);
  files.write([{ path, content: formatWorkload(programs) }]);
  return programs;
}
