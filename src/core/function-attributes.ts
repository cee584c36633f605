// The attributes of a function as a whole, as the core shows them to a link's rule: those of a group's record that hold
// no number or type, and the denormal modes.
import { DENORMAL_ENVIRONMENT } from '../abi/attributes.js';
import { AttributeForm } from '../abi/bitcode.js';
import { decodeName, encodeName } from '../base/names.js';

export interface FunctionAttributes {
  /** LLVM's own, by their numbers in bitcode. */
  readonly kinds: Set<number>;
  readonly strings: Map<string, string>;
  /** The number in `denormal_fpenv`. */
  denormalEnvironment: number | undefined;
}

/** What a link does to the attributes of each function from a library. */
export interface AttributeRule {
  /** The same for rules that do the same, since the core remembers their answers. */
  readonly key: string;
  edit(attributes: FunctionAttributes): void;
}

export function editOperands(rule: AttributeRule | undefined, operands: Int32Array): number[] {
  const [kinds, strings] = [new Set<number>(), new Map<string, string>()];
  const attributes: FunctionAttributes = { kinds, strings, denormalEnvironment: undefined };
  let at = 0;
  const takeText = () => {
    const start = at;
    at = operands.indexOf(0, start) + 1;
    return decodeName(Buffer.from(Array.from(operands.subarray(start, at - 1))));
  };
  while (at < operands.length) {
    const form = operands[at++];
    if (form === AttributeForm.Enum) kinds.add(operands[at++]);
    else if (form === AttributeForm.Integer) attributes.denormalEnvironment = operands[(at += 2) - 1];
    else strings.set(takeText(), form === AttributeForm.Key ? '' : takeText());
  }
  rule?.edit(attributes);
  const { denormalEnvironment: modes } = attributes;
  const text = (value: string) => [...encodeName(value), 0];
  return [
    ...[...kinds].flatMap((kind) => [AttributeForm.Enum, kind]),
    ...(modes === undefined ? [] : [AttributeForm.Integer, DENORMAL_ENVIRONMENT, modes]),
    ...[...strings].flatMap(([key, value]) =>
      value === '' ? [AttributeForm.Key, ...text(key)] : [AttributeForm.KeyAndValue, ...text(key), ...text(value)],
    ),
  ];
}
