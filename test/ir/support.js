import { Constant, createModule, Instruction, IRBuilder } from '../../dist/index.js';

/** A scalar, vector or pointer type from LLVM's spelling. */
export function typeOf({ types }, text) {
  const vector = /^<(\d+) x (.*)>$/.exec(text);
  if (vector) return types.vector(typeOf({ types }, vector[2]), Number(vector[1]));
  if (text.endsWith('*')) return types.pointer(typeOf({ types }, text.slice(0, -1)));
  return /^i\d+$/.test(text) ? types.integer(Number(text.slice(1))) : types[text];
}

/** Starts a function with the parameters `{name: type}`, and returns it with a builder and each argument by name. */
export function begin(module, name, result, parameters = {}, options = {}) {
  const types = Object.values(parameters).map((text) => typeOf(module, text));
  const owner = module.addFunction(name, module.types.function(typeOf(module, result), types));
  Object.keys(parameters).forEach((word, at) => (owner.arguments[at].name = word));
  const named = Object.fromEntries(owner.arguments.map((argument) => [argument.name, argument]));
  return { module, owner, build: new IRBuilder(owner.appendBlock('entry'), options), ...named };
}

export function beginAlone(parameters, llvm = 14, options = {}) {
  return begin(createModule({ llvm }), 'subject', 'void', parameters, options);
}

/** A value as an expression, down to what has a name: `or(une(a, 0), false)`. */
export function show(value) {
  if (value.name) return value.name;
  if (value instanceof Instruction) {
    return `${[value.predicate ?? value.opcode, ...value.fastMath].join(' ')}(${value.operands.map(show).join(', ')})`;
  }
  if (!(value instanceof Constant)) throw new Error(`cannot show ${value}`);
  const { kind, type, unsigned, float } = value;
  if (kind === 'aggregate')
    return `<${Array.from({ length: type.length }, (_, at) => show(value.element(at))).join(', ')}>`;
  if (kind === 'integer') return type.width === 1 ? String(unsigned === 1n) : `${type} ${unsigned}`;
  return Object.is(float, -0) ? '-0' : String(float ?? kind);
}

/** What `t.throws` must see when the IR is misused. */
export const misuse = (message) => ({ name: 'BifpackError', code: 'invalid-ir', message });
