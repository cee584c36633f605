import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { BIFPACK, bifpackUnder, execute, PLAIN_ENV, scratch } from '../support/cli.js';
import { BitWriter, tinyModule } from '../support/tiny-bitcode.js';

const PAGES_PER_MEGABYTE = 16;

/** Runs a command with a cap on the JavaScript heap and on the core's memory, which only WASM can be given. */
function capped(cwd, words, megabytes = 128) {
  const caps = [`--wasm-max-mem-pages=${megabytes * PAGES_PER_MEGABYTE}`, '--max-old-space-size=128'];
  return execute(process.execPath, [...caps, BIFPACK, ...words], { cwd, env: { ...PLAIN_ENV, BIFPACK_CORE: 'wasm' } });
}

function assertRefused(t, result, cause) {
  t.match(result, { status: 1, stderr: /^bifpack: error: .*\n$/ });
  t.match(result.stderr, cause);
}

const PACK = ['pack', 'in', '-o', 'out', '--strategy', 'sequential'];
const chain = (length) => tinyModule(Array.from({ length }, (_, at) => ({ name: `f${at}`, calls: [`f${at + 1}`] })));

t.test('the size of a module', async (t) => {
  const cwd = scratch(t, { in: chain(1) });
  truncateSync(join(cwd, 'in'), 1_000_000_004);
  assertRefused(t, capped(cwd, PACK), 'in: over the limit of 1,000,000,000 bytes');
});

t.test('the symbols of a library', async (t) => {
  const declaredVariable = [0, 0, 2, 2, 0, 0, 0, 0];
  const declaring = (count) =>
    scratch(t, { in: tinyModule([], { inModule: (out) => out.repeated(7, declaredVariable, count) }) });
  assertRefused(t, capped(declaring(8_000_001), PACK, 256), 'in: over the limit of 8,000,000 symbols');
  t.match(capped(declaring(600_000), PACK, 1024), { status: 0 }, 'counting ahead does not disturb the scan');
});

t.test('the sections of a package', async (t) => {
  const tableSize = 24 * 2_000_002;
  const cwd = scratch(t, { in: Int32Array.of(-1, 0, 0, 0, tableSize, 0) });
  truncateSync(join(cwd, 'in'), tableSize);
  assertRefused(t, capped(cwd, ['inspect', 'in']), 'in: over the limit of 2,000,000 sections');
});

t.test('the entries of a dictionary', async (t) => {
  const cwd = scratch(t, { in: chain(6000) });
  assertRefused(
    t,
    capped(cwd, [...PACK, '--section-size', '1'], 512),
    'over the limit of 16,000,000 dictionary entries',
  );
});

t.test('the operands of a record', async (t) => {
  const claims = (count, room) => {
    const inModule = (out) => {
      out.record(2, [], count);
      for (let word = 0; word < room / 4; word++) out.fixed(0, 32);
    };
    return capped(scratch(t, { in: tinyModule([], { inModule }) }), PACK);
  };
  assertRefused(t, claims(32_000_001, 24_000_004), 'over the limit of 32,000,000 operands');
  assertRefused(t, claims(31_000_000, 0), 'truncated');
});

t.test('blocks nested without end', async (t) => {
  for (const id of [8, 11, 12, 15, 99]) {
    const out = new BitWriter();
    const nest = (depth) => out.block(id, () => depth > 0 && nest(depth - 1));
    out.block(8, () => nest(1000));
    assertRefused(t, capped(scratch(t, { in: out.bytes }), PACK), /^bifpack: error: in: /);
  }
});

t.test('memory that runs out', async (t) => {
  const cwd = scratch(t, { in: chain(50_000) });
  assertRefused(t, capped(cwd, PACK, 8), 'out of memory');
  // V8 reserves 10 GB of addresses for any WASM memory.
  if (process.platform === 'linux') assertRefused(t, bifpackUnder('-v 4000000', PACK, { cwd }), 'out of memory');
});
