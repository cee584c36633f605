// Small kernels and libraries for the passes, made with the builder.
import { CallingConvention, createModule } from '../../dist/index.js';
import { begin } from '../ir/support.js';
import { ATTRIBUTE } from './accuracy-cases.js';

/** Adds a function that passes its arguments on to `callee`, with an error budget if one is given. */
export function addCaller(module, name, { callee, budget, parameters = ['float'] }) {
  const named = Object.fromEntries(parameters.map((type, at) => [`x${at}`, type]));
  const { build, owner } = begin(module, name, parameters[0], named);
  const callingConvention = callee.startsWith('llvm.') ? CallingConvention.c : CallingConvention.spirFunc;
  const target = module.getFunction(callee) ?? module.addFunction(callee, owner.valueType, { callingConvention });
  const call = build.createCall(target, owner.arguments);
  call.callingConvention = callingConvention;
  if (budget !== undefined) call.attributes = call.attributes.withString('function', ATTRIBUTE, budget);
  build.createRet(call);
}

/** Takes `{callee: budget}`. */
export function kernelOf(budgets, target = {}) {
  const module = createModule({ llvm: 14, ...target });
  Object.entries(budgets).forEach(([callee, budget], at) => addCaller(module, `kernel${at}`, { callee, budget }));
  return module.write();
}

/** Takes `{function: flag}`: each function reads that `i8` global. */
export function libraryOf(readers) {
  const module = createModule({ llvm: 14 });
  for (const [name, flag] of Object.entries(readers)) {
    const { build, owner, x } = begin(module, name, 'float', { x: 'float' });
    owner.callingConvention = CallingConvention.spirFunc;
    const byte = module.types.integer(8);
    build.createLoad(byte, module.addVariable(flag, byte, { isConstant: true }));
    build.createRet(x);
  }
  return module.write();
}
