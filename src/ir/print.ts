// Values as `console.log` shows them: LLVM's syntax, without attributes, alignment and metadata attachments.
import { ConstantCode, FunctionCode } from '../abi/bitcode.js';
import { printable } from '../base/names.js';
import { BasicBlock } from './block.js';
import type { Body } from './body.js';
import { CallInstruction } from './call.js';
import { Constant } from './constant.js';
import { IRFunction } from './function.js';
import { GlobalValue, GlobalVariable } from './global.js';
import { Instruction, PhiInstruction } from './instruction.js';
import { Metadata, textOf } from './metadata.js';
import { Type } from './type.js';
import { LocalValue, Value } from './value.js';

const MOST_ELEMENTS = 16;
const MOST_NESTING = 3;
const BRACKETS: Record<string, string[]> = { vector: ['<', '>'], array: ['[', ']'], struct: ['{ ', ' }'] };

function identifier(sigil: string, name: string): string {
  return sigil + (/^[-a-z$._][-\w$.]*$/i.test(name) ? name : `"${printable(name)}"`);
}

class Printer {
  /** The numbers of the unnamed values, which count as in LLVM. */
  readonly #slots = new Map<Value, number>();

  constructor(private readonly body?: Body) {
    const locals = body ? [...body.arguments, ...body.blocks.flatMap((block) => [block, ...block.list])] : [];
    for (const value of locals) if (!value.name && value.type.kind !== 'void') this.#slots.set(value, this.#slots.size);
  }

  typed(value: Value, depth = 0): string {
    return `${value.type} ${this.bare(value, depth)}`;
  }

  bare(value: Value, depth = 0): string {
    if (value instanceof GlobalValue) return identifier('@', value.name);
    if (value instanceof LocalValue)
      return value.name ? identifier('%', value.name) : `%${this.#slots.get(value) ?? '?'}`;
    return value instanceof Metadata ? this.#node(value, depth) : this.#constant(value as Constant, depth);
  }

  global(global: GlobalValue): string {
    if (global.isErased) return '(an erased global)';
    const { linkage, visibility, valueType: type, isDeclaration } = global;
    const prefix = [linkage, visibility]
      .map((word) => (word === 'external' || word === 'default' ? '' : `${word} `))
      .join('');
    if (global instanceof IRFunction) {
      const parameters = [
        ...(this.body?.arguments.map((each) => this.typed(each)) ?? type.parameters),
        ...(type.isVariadic ? ['...'] : []),
      ];
      return `${isDeclaration ? 'declare' : 'define'} ${prefix}${type.result} ${this.bare(global)}(${parameters.join(', ')})`;
    }
    const kind = global instanceof GlobalVariable ? (global.isConstant ? 'constant' : 'global') : 'alias';
    const [held] = global.heldConstants;
    return `${this.bare(global)} = ${prefix || (held ? '' : 'external ')}${kind} ${type}${held ? ` ${this.bare(held)}` : ''}`;
  }

  block(block: BasicBlock): string {
    return [
      `${this.bare(block).slice(1)}:`,
      ...block.list.map((instruction) => `  ${this.instruction(instruction)}`),
    ].join('\n');
  }

  instruction(instruction: Instruction): string {
    const { type, opcode, fastMath, predicate } = instruction;
    const words = [opcode, ...fastMath, predicate, this.#operands(instruction)].filter(Boolean).join(' ');
    return type.kind === 'void' ? words : `${this.bare(instruction)} = ${words}`;
  }

  #operands(instruction: Instruction): string {
    const { code, type, operands, fields } = instruction;
    const all = (values: readonly Value[]) => values.map((value) => this.typed(value)).join(', ');
    if (instruction instanceof CallInstruction) {
      const targets = operands.filter((operand) => operand instanceof BasicBlock);
      return `${type} ${this.bare(instruction.callee)}(${all(instruction.arguments)})${targets.length > 0 ? ` to ${all(targets)}` : ''}`;
    }
    if (instruction instanceof PhiInstruction) {
      return `${type} ${instruction.incoming.map(({ value, block }) => `[ ${this.bare(value)}, ${this.bare(block)} ]`).join(', ')}`;
    }
    const stated = fields.find((field) => field instanceof Type);
    switch (code) {
      case FunctionCode.Binary:
      case FunctionCode.Compare:
        return `${this.typed(operands[0])}, ${this.bare(operands[1])}`;
      case FunctionCode.Cast:
        return `${all(operands)} to ${type}`;
      case FunctionCode.Alloca:
        return (operands[0] as Constant).unsigned === 1n ? `${stated}` : `${stated}, ${all(operands)}`;
      case FunctionCode.Load:
      case FunctionCode.AtomicLoad:
      case FunctionCode.Gep:
        return `${stated}, ${all(operands)}`;
      case FunctionCode.ExtractValue:
      case FunctionCode.InsertValue:
        return [all(operands), ...instruction.numbers].join(', ');
      default:
        return all(operands) || (code === FunctionCode.Return ? 'void' : '');
    }
  }

  #constant(constant: Constant, depth: number): string {
    const { kind, type, code, fields, signed, float } = constant;
    if (kind === 'integer') return String(type.width === 1 ? signed !== 0n : signed);
    if (kind === 'float')
      return Object.is(float, -0) ? '-0.0' : Number.isInteger(float) ? Number(float).toFixed(1) : String(float);
    if (kind !== 'aggregate' && kind !== 'expression') return kind;
    if (code === ConstantCode.Null) return 'zeroinitializer';
    if (code === ConstantCode.String || code === ConstantCode.CString) {
      return `c"${printable(textOf(fields))}${code === ConstantCode.CString ? '\\00' : ''}"`;
    }
    const parts = fields.filter((field) => field instanceof Value);
    const [open, close] = kind === 'aggregate' ? BRACKETS[type.kind] : ['expression (', ')'];
    const partAt = (at: number) => (kind === 'aggregate' ? constant.element(at) : parts[at]);
    const spell = (at: number) => this.typed(partAt(at) ?? constant, depth + 1);
    return open + some(kind === 'aggregate' ? type.length : parts.length, depth, spell) + close;
  }

  #node(node: Metadata, depth: number): string {
    const { kind, value, operands } = node;
    if (value) return this.typed(value, depth);
    if (kind !== 'tuple') return kind === 'string' ? `!"${printable(node.text ?? '')}"` : '!DI(...)';
    const spell = (at: number) => (operands[at] ? this.#node(operands[at], depth + 1) : 'null');
    return `!{${some(operands.length, depth, spell)}}`;
  }
}

/** The start of a list that may be long, deep or circular. */
function some(count: number, depth: number, spell: (at: number) => string): string {
  const shown = Array.from({ length: Math.min(count, depth < MOST_NESTING ? MOST_ELEMENTS : 0) }, (_, at) => spell(at));
  return [...shown, ...(shown.length < count ? ['...'] : [])].join(', ');
}

/** Inside a list or another object, a function or block takes one line. */
export function print(value: Value, isNested: boolean): string {
  if (value instanceof IRFunction && !isNested && value.body.blocks.length > 0) {
    const printer = new Printer(value.body);
    return `${printer.global(value)} {\n${value.blocks.map((block) => printer.block(block)).join('\n\n')}\n}`;
  }
  const printer = new Printer(value instanceof LocalValue ? value.body : undefined);
  if (value instanceof GlobalValue) return printer.global(value);
  if (value instanceof Instruction) return printer.instruction(value);
  if (value instanceof BasicBlock && !isNested) return printer.block(value);
  return value instanceof Metadata ? printer.bare(value) : printer.typed(value);
}
