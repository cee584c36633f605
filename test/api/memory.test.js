// Memory is judged by the cores' memories that are made and that stay reachable, which no other work of the process affects.
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { execute, ROOT } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const KERNEL = tinyModule([{ name: 'k', calls: ['f1'] }]);

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...values) {
    super(...values);
    memories.push(new WeakRef(this.exports.memory));
  }
};
const { dlopen } = process;
process.dlopen = (module, ...rest) => {
  dlopen(module, ...rest);
  const { instantiate } = module.exports;
  module.exports.instantiate = function () {
    memories.push(new WeakRef(this));
    instantiate.call(this);
  };
};

/** The size of each memory that stays reachable. V8's compiler may hold some for a while, so it looks until `count` do. */
async function live(count) {
  for (let attempt = 0; ; attempt++) {
    // A weak reference holds its target until the turn in which it was made or read is over.
    await setImmediate();
    collectGarbage();
    const sizes = memories.flatMap((memory) => memory.deref()?.buffer.byteLength ?? []);
    if (sizes.length <= count || attempt === 200) return sizes;
  }
}

t.test('packs and links leave no core behind, and an open package does not grow', async (t) => {
  const warm = openPackage(pack(library(10)).package);
  const work = (rounds) => {
    for (let round = 0; round < rounds; round++) {
      const packed = pack(library(10)).package;
      link(KERNEL, { libraries: [packed] });
      warm.link(KERNEL, { libraries: [library(2)] });
    }
  };
  work(100);
  const before = await live(1);
  work(500);
  t.equal(before.length, 1);
  t.strictSame(await live(1), before);
  warm.close();
});

t.test('close() gives memory back while the package is still referred to', async (t) => {
  const opened = openPackage(library(1000));
  opened.link(KERNEL);
  t.equal((await live(1)).length, 1);
  opened.close();
  t.strictSame(await live(0), []);
  t.throws(() => opened.inspect(), { code: 'closed' });
});

t.test('refused packs leave no core behind in a program that never waits', async (t) => {
  const program = `
    import { readFileSync } from 'node:fs';
    import { pack } from './dist/index.js';
    const bytes = readFileSync(0);
    for (let round = 0; round < 100; round++) {
      pack(bytes);
      try { pack(bytes.subarray(0, 64)); } catch ({ code }) { console.log(code); }
    }`;
  // A core reserves 4 GB of addresses, or 10 as WASM, so this is room for fewer than 100.
  const words = [
    '-c',
    'ulimit -v 400000000 && exec "$@"',
    'sh',
    process.execPath,
    '--input-type=module',
    '-e',
    program,
  ];
  const result = execute('sh', words, { cwd: ROOT, input: KERNEL });
  t.strictSame(result, { status: 0, stdout: 'truncated\n'.repeat(100), stderr: '' });
});
