import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { read } from '../base/byte-source.js';
import { usageError } from '../base/diagnostics.js';
import { withFile } from '../files/system-error.js';
import { buildNative } from '../measure/build-native.js';
import { findLlvm } from '../measure/toolchain.js';
import { CONFIG_FILE, type Driver, driverOf, dropinFiles } from '../passes/dropin.js';
import { NAMES } from '../rules/clang.js';
import { packWith } from './pack.js';
import { argument, defineCommand, JSON_OPTION, READ_OPTIONS } from './shared/command.js';
import { print, printJson } from './shared/terminal.js';

const isFolder = (path: string) => withFile('read', path, () => statSync(path).isDirectory());

function librariesIn(input: string): { path: string; driver?: Driver }[] {
  if (!isFolder(input)) return [{ path: input }];
  const names = withFile('read', input, () => readdirSync(input)).filter((name) => name.endsWith('.bc'));
  const driver = driverOf(input, names);
  return names.sort().map((name) => ({ path: join(input, name), driver }));
}

export default defineCommand({
  describe: 'Make a folder with which clang links its device libraries faster, to the same code',
  options: {
    inputs: { ...argument("ROCm's folder of bitcode, and modules for -mlink-builtin-bitcode"), many: 'list' },
    output: { kind: 'folder', letter: 'o', required: true, help: 'The folder to write' },
    llvmConfig: { kind: 'program', help: "That of your clang's LLVM [default: llvm-config on PATH]" },
    ...READ_OPTIONS,
    ...JSON_OPTION,
  },
  examples: [
    ['/opt/rocm/amdgcn/bitcode --llvm-config llvm-config-22 -o fast', 'Then: clang-22 --config=./fast/clang.cfg'],
    ['tahiti-amdgcn-mesa-mesa3d.bc -o fast', "Stand for -mlink-builtin-bitcode of libclc's module"],
  ],
  run({ inputs, output, llvmConfig, llvmAs, json }, files) {
    const given = files.expand(inputs);
    if (given.filter(isFolder).length > 1)
      throw usageError("clang's driver takes one folder of libraries, so name one");
    const libraries = given
      .flatMap(librariesIn)
      .map(({ path, driver }) => ({ driver, stem: parse(path).name, source: files.open(path, path, { llvmAs }) }));
    const llvm = findLlvm(llvmConfig);
    const made = dropinFiles(libraries, (source) => {
      return packWith(files, { name: source.name, bytes: read(source) }, { headerFormat: 'c' }).package;
    });
    made.push([NAMES.DropinPlugin, read(files.bytes(buildNative('plugin', llvm), 'plugin'))]);
    withFile('write', output, () => mkdirSync(output, { recursive: true }));
    const outputs = made.map(([name, content]) => ({ path: join(output, name), content }));
    for (const { path } of outputs) files.willWrite(path, 'binary');
    files.write(outputs);
    // clang looks for a name without a slash in its own folders.
    const config = `${output.replace(/\/+$/, '')}/${CONFIG_FILE}`;
    const packages = made.map(([name]) => name).filter((name) => name.endsWith('.bifbc'));
    if (json) printJson({ config, llvm: llvm.version, packages });
    else print(`${output}: ${packages.join(', ')} for LLVM ${llvm.version}; give its clang --config ${config}`);
  },
});
