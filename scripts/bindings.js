// Writes the host's side of the boundary from the signatures in assembly/exports/, so that the two cannot disagree.
// A class there that has only fields is a record, and comes out as a plain object. Any other class is a handle.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

const FOLDER = 'assembly/exports';
/** `src/core/heap.ts` calls these itself. */
const UNBOUND = 'lists.ts';

const same = (value) => value;
const heap = (method) => (value) => `heap.${method}(${value})`;

/** For each type: how it is `given` and `lower`ed, what it comes back as and how it is `lift`ed, and how a field is `read`. */
const NUMBER = { given: 'number', lower: same, result: 'number', lift: same, read: 'i32' };
const KNOWN = {
  void: { result: 'void', lift: same },
  f64: { ...NUMBER, read: 'f64' },
  u64: { given: 'bigint', lower: same, result: 'bigint', lift: same, read: 'u64' },
  bool: { given: 'boolean', lower: same, result: 'boolean', lift: (value) => `${value} !== 0`, read: 'u8' },
  Span: { result: 'string', lift: heap('text'), read: 'u64' },
  Borrowed: { result: 'Buffer', lift: heap('view'), read: 'u64' },
  'List<u8>': { given: 'Bytes', lower: heap('newBytes'), result: 'Buffer', lift: heap('bytes') },
  Ints: { given: 'ArrayLike<number>', lower: heap('newInts'), result: 'Int32Array', lift: heap('ints') },
  'List<u64>': { result: 'BigUint64Array', lift: heap('longs') },
  'List<Span>': { given: 'readonly string[]', lower: heap('newTexts'), result: 'string[]', lift: heap('texts') },
  Rows: { given: 'readonly Iterable<number>[]', lower: heap('newRows'), result: 'Int32Array[]', lift: heap('rows') },
};
const FIELD_BYTES = { u8: 1, i32: 4, u64: 8, f64: 8 };

const parse = (path) => ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest, true).statements;
const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const isExported = (node) => node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);

function exportedFunctions(path) {
  return parse(path).flatMap((node) => {
    if (ts.isFunctionDeclaration(node) && isExported(node)) return [node];
    if (!ts.isExportDeclaration(node)) return [];
    const names = node.exportClause.elements.map(({ name }) => name.text);
    const others = exportedFunctions(join(dirname(path), `${node.moduleSpecifier.text}.ts`));
    return others.filter(({ name }) => names.includes(name.text));
  });
}

export function writeBindings() {
  const paths = filesIn(FOLDER).filter((path) => !path.endsWith(UNBOUND));
  const enums = filesIn('src/abi').flatMap(parse).filter(ts.isEnumDeclaration);
  const numbers = ['i32', ...enums.map(({ name }) => name.text)];
  const isRecord = (node) => ts.isClassDeclaration(node) && node.members.every(ts.isPropertyDeclaration);
  const records = paths.flatMap(parse).filter(isRecord);

  function typeOf(text) {
    if (text in KNOWN) return KNOWN[text];
    if (numbers.includes(text)) return NUMBER;
    if (records.some(({ name }) => name.text === text))
      return { result: text, lift: (value) => `read${text}(heap, ${value})` };
    if (/^[A-Z]\w*$/.test(text)) {
      const handle = `Handle<'${text}'>`;
      return { given: handle, lower: same, result: handle, lift: (value) => `${value} as ${handle}` };
    }
    const parts = /^(?:(?<nullable>.+) \| null|(?<arrayed>.+)\[\]|List<(?<listed>.+)>)$/.exec(text)?.groups;
    if (!parts) throw new Error(`the type ${text} cannot cross the boundary`);
    const { given, lower, result, lift } = typeOf(parts.nullable ?? parts.arrayed ?? parts.listed);
    if (parts.arrayed)
      return { result: `${result}[]`, lift: (value) => `heap.array(${value}).map((at) => ${lift('at')})` };
    if (parts.listed)
      return { given: `readonly ${given}[]`, lower: (value) => `heap.newInts(${value}.map((it) => ${lower('it')}))` };
    return {
      given: `${given} | undefined`,
      lower: (value) => `${value} === undefined ? 0 : ${lower(value)}`,
      result: `${result} | undefined`,
      lift: (value) => `((at) => (at === 0 ? undefined : ${lift('at')}))(${value})`,
    };
  }

  /** AssemblyScript lays fields out in order, each aligned to its size. */
  function readerOf({ name, members }) {
    let end = 0;
    const fields = members.map((member) => {
      const { result, lift, read = 'i32' } = typeOf(member.type.getText());
      const offset = Math.ceil(end / FIELD_BYTES[read]) * FIELD_BYTES[read];
      end = offset + FIELD_BYTES[read];
      return { key: member.name.text, result, value: lift(`heap.${read}(record, ${offset})`) };
    });
    return `export interface ${name.text} { ${fields.map(({ key, result }) => `readonly ${key}: ${result};`).join(' ')} }
const read${name.text} = (heap: Heap, record: number): ${name.text} => ({ ${fields.map(({ key, value }) => `${key}: ${value}`).join(', ')} });`;
  }

  function bindingOf({ name, parameters, type }) {
    const given = parameters.map((parameter) => ({ key: parameter.name.text, ...typeOf(parameter.type.getText()) }));
    const { result, lift, read } = typeOf(type.getText());
    const call = `raw.${name.text}(${given.map(({ key, lower }) => lower(key)).join(', ')})`;
    const value = result === 'void' ? `void ${call}` : lift(`(${call} as ${read === 'u64' ? 'bigint' : 'number'})`);
    return `  ${name.text}: (${given.map(({ key, given }) => `${key}: ${given}`).join(', ')}): ${result} => ${value},`;
  }

  return `// Written by scripts/bindings.js from ${FOLDER}/.
import type { Bytes, Handle, Heap, RawExports } from './heap.js';

${records.map(readerOf).join('\n')}

export const bind = (raw: RawExports, heap: Heap) => ({
${paths.flatMap(exportedFunctions).map(bindingOf).join('\n')}
});
`;
}
