import t from 'tap';
import { mapPayloads, PLATFORMS } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';

const shader = fixture('payload/shader.14.bc');

function messagesOf(name, platform = 'tgl', options = {}) {
  return mapPayloads(shader, { platform, function: name, ...options })[0].messages;
}

const operandsIn = (name, platform) => messagesOf(name, platform).map(({ operands }) => operands.join(' '));

t.test('a message says what fills it, by position and by meaning', async (t) => {
  const none = { 8: 0, 16: 0, 32: 0 };
  t.strictSame(messagesOf('pixel', 'dg2')[1], {
    function: 'pixel',
    instruction: 1,
    intrinsic: 'sampleLptr',
    kind: 'sample',
    count: 3,
    operands: [1, 2, 3],
    elements: ['u', 'v', 'r'],
    trimmed: ['ai'],
    padded: ['v', 'r'],
    lost: [],
    reserved: [],
    nonHomogeneous: false,
    peelFirst: false,
    allowSplit: true,
    left: none,
    right: none,
    cube: true,
    zeroLod: true,
  });
});

t.test('every kind is mapped', async (t) => {
  const [input, sample, load, atomic, rt, dual, urb] = messagesOf('pixel');
  t.has(input, { intrinsic: 'DCL', error: 'unsupported' });
  t.strictSame(
    [sample, load, atomic, rt, dual, urb].map(({ kind, operands }) => `${kind} ${operands.join('')}`),
    ['sample 1', 'load 01', 'atomic 123', 'rt 3456', 'dual 23456789', 'urb 234'],
  );
  t.has(load, { instruction: 3, peelFirst: true, trimmed: ['z'], lost: ['lod'] });
  t.strictSame(rt.reserved, ['source0Alpha', 'depth', 'stencil']);
  t.strictSame(rt.left, { 8: 32, 16: 64, 32: null });
  t.strictSame(rt.right, { 8: 64, 16: null, 32: null });
  t.strictSame(dual.reserved, ['oMask']);
});

t.test('every release gives the same report', async (t) => {
  const platform = Object.keys(PLATFORMS);
  for (const release of [3.8, 22]) {
    t.strictSame(mapPayloads(fixture(`payload/shader.${release}.bc`), { platform }), mapPayloads(shader, { platform }));
  }
});

t.test('values are told apart as LLVM tells them', async (t) => {
  t.strictSame(operandsIn('computed_textures', 'dg2'), ['0 1 2 3', '0 1 2 3 4']);
  t.strictSame(operandsIn('negative_zeros'), ['1', '1', '1', '1']);
  t.strictSame(operandsIn('no_zeros'), ['0 1', '0 1', '0 1']);
  t.strictSame(operandsIn('nulls'), ['0 1', '0 1']);
  t.strictSame(operandsIn('masks'), ['2 3 4 5 6 7 8 9', '2 3 4 5', '2 3', '']);
});

t.test('only the arguments of direct calls count, and only whole names', async (t) => {
  const [bundled, truncated, ...others] = messagesOf('odd "calls\n');
  t.has(bundled, { instruction: 1, count: 2 });
  t.has(truncated, { intrinsic: 'sampleL', error: 'unsupported' });
  t.strictSame(others, []);
  t.strictSame(messagesOf('silent'), []);
});

t.test('a flawed call does not stop the next', async (t) => {
  t.strictSame(
    messagesOf('flawed').map(({ error, count }) => error ?? count),
    ['urb-mask-range', 'urb-mask-range', 'non-constant-flag', ...Array(4).fill('malformed'), 1],
  );
});

t.test('a platform is a preset, a preset with overrides, or properties', async (t) => {
  const sampleOn = (platform) => messagesOf('pixel', platform)[1].operands;
  t.strictSame(sampleOn('dg2-early'), [0, 1, 2, 3]);
  t.strictSame(sampleOn('tgl:cubePadding=true:noSampleLz=true'), [0, 1, 2, 3]);
  t.strictSame(sampleOn({ ...PLATFORMS.tgl, noSampleLz: true }), [0, 1]);
  t.strictSame(messagesOf('pixel', 'tgl:grfBytes=64', { simd: 16 })[4].left, { 16: 128 });
  const reports = mapPayloads(shader, { platform: ['tgl,dg2', PLATFORMS.lnl, { ...PLATFORMS.lnl, name: 'next' }] });
  t.strictSame(
    reports.map(({ platform }) => platform),
    ['tgl', 'dg2', 'custom', 'next'],
  );
});

t.test('wrong options are refused by name', async (t) => {
  const refuses = (options, message, code = 'usage') => t.throws(() => mapPayloads(shader, options), { code, message });
  refuses({}, /"platform" is missing/);
  refuses({ platform: [] }, /a platform is needed/);
  refuses({ platform: 'constructor' }, /"constructor"; it must be one of skl, /);
  refuses({ platform: 'tgl:grfBytes=48' }, /grfBytes is "48"; it must be 32 or 64/);
  refuses({ platform: 'tgl:fast=true' }, /property is "fast"/);
  refuses({ platform: { grfBytes: 32 } }, /minSimd is undefined/);
  refuses({ platform: 'tgl', simd: 4 }, /"simd" is "4"/);
  refuses({ platform: 'tgl', width: 8 }, /"width" is unknown/);
  refuses({ platform: 'tgl', function: 'main' }, /shader.14.bc: it defines no function @main/, 'unknown-function');
});
