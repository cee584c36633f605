// Turns the rows of src/abi/schema.js into code for both languages, so that reading a row costs nothing at run time.
import { readFileSync, writeFileSync } from 'node:fs';
import * as TABLES from '../src/abi/schema.js';

/** The letter that `walk` knows for each kind of operand. */
// prettier-ignore
const LETTERS = {
  number: '.', type: 't', block: 'b', value: 'v', typed: 'V', absolute: 'a', '[absolute]': 'A', node: 'm', '[node]': 'M',
  kind: 'k', group: 'g', '[attributes]': 'p', scope: 'y', tag: 'o',
};
// prettier-ignore
const RUNS = { call: 'C', blocks: 'B', types: 'T', input: 'O', incoming: 'P', range: 'R', wide: 'W', entries: 'G', operations: 'E' };
const MARKS = ['?', '*', '$'];

/** For each table that a switch covers: the names of the functions that give a record's pattern and its effect. */
const SWITCHES = {
  ModuleCode: ['globalPattern'],
  TypeCode: ['typePattern', 'typeEffectOf'],
  ConstantCode: ['constantPattern', 'constantEffectOf'],
  MetadataCode: ['nodePattern', 'nodeEffectOf'],
  FunctionCode: ['instructionPattern', 'effectOf'],
};
const SUFFIXES = { TypeCode: 'Type', ConstantCode: 'Constant', FunctionCode: 'Operand' };
const BANNER = '// Written by scripts/schema.js from src/abi/schema.js.\n';

const capital = (word) => word[0].toUpperCase() + word.slice(1);

function refuse(row, cause) {
  throw new Error(`src/abi/schema.js: ${row} ${cause}`);
}

function membersOf(source, name) {
  const body = new RegExp(`enum ${name} {([^}]*)}`).exec(source)[1];
  return Array.from(body.matchAll(/^ +(\w+)\b.*,$/gm), ([, member]) => member);
}

/** A layout's pattern, and the position of each operand up to the first run. */
function parseLayout(label, text) {
  const layout = { pattern: '', positions: new Map() };
  let position = 0;
  for (const word of text.match(/\S+/g) ?? []) {
    const [name, kind = 'number'] = word.split(':');
    if (MARKS.includes(word)) {
      layout.pattern += word;
      continue;
    }
    layout.pattern += LETTERS[kind] ?? RUNS[kind] ?? refuse(label, `has the unknown kind "${kind}"`);
    if (layout.positions.has(name)) refuse(label, `has two operands named "${name}"`);
    layout.positions.set(name, position);
    position += kind in RUNS ? NaN : 1;
  }
  return layout;
}

function parseRow(table, name, [effect, operands, opcode, endsBlock = false], effects) {
  const label = `${table}.${name}`;
  if (!effects.includes(capital(effect))) refuse(label, `has the unknown effect "${effect}"`);
  const isInstruction = table === 'FunctionCode' && ['instruction', 'value', 'call'].includes(effect);
  if (isInstruction && opcode === undefined) refuse(label, 'has no opcode');
  const layouts = Object.entries(typeof operands === 'string' ? { true: operands } : operands).map(
    ([condition, text]) => ({ condition, ...parseLayout(label, text) }),
  );
  return { table, name, label, effect: capital(effect), layouts, opcode, endsBlock };
}

function readRows() {
  const source = readFileSync('src/abi/bitcode.ts', 'utf8');
  const effects = membersOf(source, 'Effect');
  return Array.from(source.matchAll(/enum (\w*Code) /g)).flatMap(([, table]) => {
    const codes = membersOf(source, table);
    for (const name of Object.keys(TABLES[table])) if (!codes.includes(name)) refuse(`${table}.${name}`, 'has no code');
    return codes.map((name) =>
      parseRow(table, name, TABLES[table][name] ?? refuse(`${table}.${name}`, 'has no row'), effects),
    );
  });
}

/** An operand is left out if its position differs between layouts. */
function operandEnum({ table, name, effect, layouts }) {
  const positions = new Map();
  for (const [operand, at] of layouts.flatMap((layout) => [...layout.positions])) {
    positions.set(operand, (positions.get(operand) ?? at) === at ? at : NaN);
  }
  const members = [...positions].filter(([, at]) => at >= 0).map(([operand, at]) => `${capital(operand)} = ${at}`);
  const suffix = SUFFIXES[table] ?? (effect.endsWith('Node') ? 'Node' : 'Record');
  return members.length > 0 ? `export const enum ${name}${suffix} { ${members.join(', ')} }\n` : '';
}

function choosePattern({ layouts }, otherwise) {
  return layouts.reduceRight((rest, { condition, pattern, positions }) => {
    const test = condition
      .replaceAll(/\blength\b/g, 'record.length')
      .replaceAll(/\bflags\b/g, `record.operand(${positions.get('flags')})`);
    return condition === 'true' ? `'${pattern}'` : `${test} ? '${pattern}' : ${rest}`;
  }, otherwise);
}

function switchOf(signature, subject, cases, otherwise) {
  const lines = cases.map(([label, result]) => `    case ${label}: return ${result};\n`);
  return `export function ${signature} {\n  switch (${subject}) {\n${lines.join('')}  }
  fail(Fault.UnknownRecord, ${subject});\n  return ${otherwise};\n}\n`;
}

function coreCode(rows) {
  const switches = Object.entries(SWITCHES).flatMap(([table, [patternOf, effectOf]]) => {
    const own = rows.filter((row) => row.table === table);
    // Only a node can have a layout that is unknown.
    const [result, otherwise] = table === 'MetadataCode' ? ['string | null', 'null'] : ['string', "''"];
    const patterns = own.map((row) => [row.label, choosePattern(row, 'null')]);
    const effects = own.map((row) => [row.label, `Effect.${row.effect}`]);
    return [
      switchOf(`${patternOf}(record: Record): ${result}`, 'record.code', patterns, otherwise),
      effectOf ? switchOf(`${effectOf}(code: i32): Effect`, 'code', effects, 'Effect.Nothing') : '',
    ];
  });
  const constants = rows
    .filter(({ table, effect }) => table === 'Code' || (table === 'MetadataCode' && effect === 'Nothing'))
    .filter(({ layouts }) => layouts.length === 1)
    .map(({ name, layouts }) => {
      return `export const ${name.replace(/\B[A-Z]/g, '_$&').toUpperCase()}_PATTERN = '${layouts[0].pattern}';\n`;
    });
  return `${BANNER}import { Effect, ${Object.keys(SWITCHES).join(', ')} } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { Fault } from '../../src/abi/faults';
import { fail } from '../base/fault';
import { Record } from '../bitstream/record';\n${constants.join('')}${switches.join('')}`;
}

function instructionTable(rows) {
  const own = rows.filter(({ table }) => table === 'FunctionCode');
  const lines = own.map(({ label, effect, opcode = '', endsBlock }) => {
    return `  [${label}]: { effect: Effect.${effect}, opcode: '${opcode}', endsBlock: ${endsBlock} },\n`;
  });
  const yielding = own.filter(({ effect }) => effect === 'Value' || effect === 'Call').map(({ label }) => label);
  return `${BANNER}import { Effect, FunctionCode } from './bitcode.js';
export const BODY_RECORDS: Record<FunctionCode, { effect: Effect; opcode: string; endsBlock: boolean }> = {\n${lines.join('')}};
export type YieldingCode = ${yielding.join(' | ')};\n`;
}

const OUTPUTS = {
  'src/abi/operands.generated.ts': (rows) => BANNER + rows.map(operandEnum).join(''),
  'src/abi/body-records.generated.ts': instructionTable,
  'assembly/bitcode/patterns.generated.ts': coreCode,
};

/** It takes a few milliseconds, so every build does it. */
export function writeSchemaCode() {
  const rows = readRows();
  for (const [path, write] of Object.entries(OUTPUTS)) writeFileSync(path, write(rows));
}
