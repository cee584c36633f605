// What a user is told when a tool is missing. Scripts stand in for the tools, so this needs only Node and a shell.
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loadMeasurer } from '#internal/measure/measurer.js';
import { scratch } from '../support/cli.js';

const llvmConfigOf = (version) => `#!/bin/sh
case $1 in --version) echo ${version};; --includedir | --libdir) echo "\${0%/*}";; esac`;
const HEADERS = { 'llvm/Linker/Linker.h': '' };

/** Makes a folder of these files the whole PATH and the cache. */
function install(t, files, variables = {}) {
  const folder = scratch(t, files);
  for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o755);
  const before = { ...process.env };
  Object.assign(process.env, { PATH: folder, XDG_CACHE_HOME: folder, CXX: '', ...variables });
  t.teardown(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, before);
  });
  return folder;
}

const llvm = { 'llvm-config-19': llvmConfigOf('19.1.7'), ...HEADERS };
const CASES = {
  'no LLVM': { files: {}, message: /llvm-config, which is not on PATH; install llvm-dev/ },
  'a wrong path': { files: llvm, options: { llvmConfig: 'nowhere' }, message: /"nowhere --version" failed/ },
  'an old LLVM': { files: { 'llvm-config': llvmConfigOf('13.0.1') }, message: /LLVM 14 or later.*13\.0\.1/ },
  'no headers': { files: { 'llvm-config': llvmConfigOf('16.0.6') }, message: /headers.*install llvm-16-dev/ },
  'no compiler': { files: llvm, message: /C\+\+17 compiler.*install g\+\+ or clang/ },
  'a wrong CXX': { files: llvm, variables: { CXX: 'ccache g++' }, message: /CXX is "ccache g\+\+"/ },
};

for (const [name, { files, variables, options = {}, message }] of Object.entries(CASES)) {
  t.test(name, async (t) => {
    install(t, files, variables);
    t.throws(() => loadMeasurer(options), { name: 'BifpackError', code: 'missing-tool', message });
  });
}

t.test('a failed build leaves nothing in the cache', async (t) => {
  const folder = install(t, {
    ...llvm,
    'g++': '#!/bin/sh\n[ "$1" = --version ] && echo 1 && exit\necho broken >&2; exit 1',
  });
  // A Node without its headers stops one step earlier.
  t.throws(() => loadMeasurer({}), /g\+\+ could not build the addon for LLVM 19\.1\.7:\nbroken|Node's headers/);
  t.strictSame(readdirSync(join(folder, 'bifpack/addons')), []);
});
