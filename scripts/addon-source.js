// Translates the WASM core to C with wasm2c, fits that to native/core/, and writes the glue between the two.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const LETTERS = { u32: 'i', u64: 'I', f64: 'd', void: 'v' };
/** What `instance.c` maps beyond 4 GiB, less the widest access. */
const GREATEST_OFFSET = 2 ** 21 - 16;
const DEFINITION = /^\w+ (w2c_core_\w+)\(w2c_core\* instance.*\{\n[^]*?^\}/gm;

/** A newer wasm2c must fail the build, rather than leave a change undone. */
function replaced(text, pattern, replacement) {
  const result = text.replaceAll(pattern, replacement);
  if (result === text) throw new Error(`wasm2c's output has no ${pattern}`);
  return result;
}

function recursiveFunctions(code) {
  const inTable = Array.from(code.matchAll(/\(wasm_rt_function_ptr_t\)wrap_(w2c_core_\w+)/g), ([, name]) => name);
  const callees = new Map();
  for (const [body, name] of code.matchAll(DEFINITION)) {
    const called = Array.from(body.matchAll(/(w2c_core_\w+)\(instance/g), ([, callee]) => callee);
    callees.set(name, new Set(body.includes('CALL_INDIRECT') ? [...called, ...inTable] : called));
  }
  return [...callees.keys()].filter((name) => {
    const reached = new Set(callees.get(name));
    for (const callee of reached) for (const next of callees.get(callee)) reached.add(next);
    return reached.has(name);
  });
}

function fitted(code) {
  for (const [, offset] of code.matchAll(/\(u64\)\(\w+\) \+ (\d+)/g)) {
    if (offset > GREATEST_OFFSET) throw new Error(`the offset ${offset} could reach past the native core's memory`);
  }
  const recursive = recursiveFunctions(code);
  const guard = (body, name) =>
    recursive.includes(name) ? replaced(body, 'FUNC_PROLOGUE', 'wasm_rt_check_stack()') : body;
  return [
    [/instance->w2c_env_memory(?! =)/g, 'MEMORY_OF(instance)'],
    // A snapshot's table names the instance that it was copied from.
    [/instance->\w+\.data\[\w+\]\.module_instance/g, 'instance'],
    ['const wasm_rt_##type##_table_t* table', 'wasm_rt_##type##_table_t* table'],
    // It keeps unused loads for the sake of their traps, and with that every load from folding into its user.
    ['force_read(result);', ''],
  ].reduce((text, change) => replaced(text, ...change), code.replaceAll(DEFINITION, guard));
}

/** The functions that a C file declares under comments such as `/* import: 'env' 'abort' *\/`. */
function functionsIn(text, kind) {
  const pattern = new RegExp(`^/\\* ${kind}: (.*) \\*/\\n(\\w+) (\\w+)\\((.*)\\);`, 'gm');
  return Array.from(text.matchAll(pattern), ([, names, result, symbol, parameters]) => {
    const [owner, ...types] = parameters.split(', ');
    const signature = `${names.replaceAll("'", '"').replace('" "', '", "')}, "${types.map((type) => LETTERS[type]).join('')}", '${LETTERS[result]}'`;
    return { symbol, result, owner, types, signature };
  });
}

function exportGlue({ symbol, result, types }, at, countsArguments) {
  const values = types.map((type, place) => `, values[${place}].${LETTERS[type]}`).join('');
  const count = countsArguments ? `w2c_core_0x5F_setArgumentsLength(instance, ${types.length}); ` : '';
  const store = result === 'void' ? '' : `values[0].${LETTERS[result]} = `;
  return `static void export${at}(Instance *instance, Value *values) { ${count}${store}${symbol}(instance${values}); }`;
}

function importGlue({ symbol, result, owner, types, signature }) {
  return `${result} ${symbol}(${owner} owner${types.map((type, place) => `, ${type} p${place}`).join('')}) {
  static const Import function = {${signature}};
  Value values[MOST_PARAMETERS] = {${types.map((type, place) => `{.${LETTERS[type]} = p${place}}`).join(', ')}};
  callImport(&function, values);
  ${result === 'void' ? '' : `return values[0].${LETTERS[result]};`}
}`;
}

function glueFor(header) {
  const exported = functionsIn(header, 'export');
  const modules = /^void wasm2c_core_instantiate\(w2c_core\*(.*)\);/m
    .exec(header)[1]
    .replaceAll(/struct \w+\*/g, 'NULL');
  const countsArguments = header.includes("'__setArgumentsLength'");
  return `
#include "instance.h"
_Static_assert(sizeof(Instance) + sizeof(wasm_rt_memory_t) <= INSTANCE_BYTES, "raise INSTANCE_BYTES");
_Static_assert(${Math.max(...exported.map(({ types }) => types.length))} <= MOST_PARAMETERS, "raise MOST_PARAMETERS");
wasm_rt_memory_t *w2c_env_memory(struct w2c_env *owner) { return NULL; }
${functionsIn(header, 'import').map(importGlue).join('\n')}
static void instantiate(Instance *instance, Value *values) { wasm2c_core_instantiate(instance${modules}); }
${exported.map((each, at) => exportGlue(each, at, countsArguments)).join('\n')}
const Export EXPORTS[] = {
  {"instantiate", "", 'v', instantiate},
${exported.map(({ signature }, at) => `  {${signature}, export${at}},`).join('\n')}
};
const int EXPORT_COUNT = ${exported.length + 1};
`;
}

/** Returns the path of the C file. */
export function translate(wasm, folder) {
  const path = join(folder, 'core.c');
  execFileSync(process.execPath, ['node_modules/wabt/bin/wasm2c', wasm, '--module-name', 'core', '--output', path]);
  writeFileSync(path, fitted(readFileSync(path, 'utf8')) + glueFor(readFileSync(join(folder, 'core.h'), 'utf8')));
  return path;
}
