// JavaScript can pass anything anywhere. Each call must then work, or throw a BifpackError.
import { join } from 'node:path';
import t from 'tap';
import * as api from '../../dist/index.js';
import { library } from '../support/batch.js';
import { scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const JUNK = [
  ...[undefined, null, true, 5, NaN, 5n, Symbol('s'), '\0', /f/, () => 5, {}, Object.create(null)],
  ...[[5], [null], [[]], [{}], [Symbol('s')], Array(1), { bytes: 5 }, { name: 5, bytes: new Uint8Array(4) }],
];
const LIBRARY = library(3);
const KERNEL = tinyModule([{ name: 'k', calls: ['f0'] }]);
const opened = api.openPackage(api.pack(LIBRARY).package);
const folder = scratch(t, { 'l.bc': LIBRARY });

const READ = ['llvmAs'];
const SPLIT = [
  ...READ,
  'size32',
  'size64',
  'stripDebug',
  'discardValueNames',
  'headerFormat',
  'strategy',
  'workload',
].concat(['sectionSize', 'sectionBytes', 'sizeLimit']);
const PACK = [...SPLIT, 'headerPrefix', 'plan', 'emitPlan'];
const LINK = [...READ, 'libraries', 'internalize', 'require', 'allowUndefined', 'table', 'flags', 'set', 'values'];
const JOB = { inputs: [join(folder, 'l.bc')], output: join(folder, 'out') };
const TASK = ['signal', 'onProgress'];
const VIEW = ['pointerSize'];

/** For each function: sound arguments, of which the last are its options, and the options to spoil. */
const FUNCTIONS = {
  pack: [[LIBRARY, { headerFormat: 'c' }], PACK],
  packToFiles: [[JOB], [...PACK, 'inputs', 'output', 'header', 'depfile']],
  link: [[KERNEL, { libraries: [opened], noUndefined: true, allowUndefined: ['*'], accuracy: true }], LINK],
  openPackage: [[LIBRARY, {}], READ],
  compare: [
    [LIBRARY, { strategy: 'size' }],
    [...SPLIT, ...VIEW, 'llvmConfig', 'plan', 'package', 'testWorkload', 'baseline', 'maxRegression', 'measureTime'],
  ],
  recordWorkload: [[KERNEL, {}], READ],
  resolveFlags: [
    [KERNEL, {}],
    [...READ, 'preset', 'set', 'values'],
  ],
  listFlags: [[LIBRARY, {}], READ],
  resolveAccuracy: [
    [KERNEL, {}],
    [...READ, 'table'],
  ],
  mapPayloads: [
    [fixture('payload/shader.14.bc'), { platform: 'dg2' }],
    [...READ, 'platform', 'simd', 'function'],
  ],
  readModule: [[KERNEL, {}], READ],
  createModule: [[{ llvm: 16 }], ['llvm', 'triple', 'dataLayout', 'sourceFileName']],
};
const METHODS = {
  inspect: [[{}], VIEW],
  symbols: [['f', {}], VIEW],
  deps: [['f0', {}], VIEW],
  why: [['f0', 'external', {}], VIEW],
  diff: [[opened, {}], VIEW],
  verify: [[{}], ['header']],
  section: [[0], []],
  extract: [[{ func: 'f0' }], [...READ, ...VIEW, 'func', 'rfunc', 'for']],
  link: [[KERNEL, {}], LINK],
};

function* spoilt([sound, options], junk = JUNK) {
  for (const value of junk) {
    for (const at of sound.keys()) yield [`argument ${at}`, value, sound.with(at, value)];
    for (const name of options) yield [name, value, sound.with(-1, { ...sound.at(-1), [name]: value })];
  }
}

async function escapesFrom(owner, name, cases) {
  const escapes = [];
  for (const [place, value, values] of cases) {
    try {
      await owner[name](...values);
    } catch (error) {
      if (!(error instanceof api.BifpackError) || error.code === 'internal')
        escapes.push({ place, value, said: error.message });
    }
  }
  return escapes;
}

for (const [owner, calls] of [
  [api, FUNCTIONS],
  [opened, METHODS],
]) {
  for (const [name, call] of Object.entries(calls)) {
    t.test(name, async (t) => {
      t.ok(owner[name](...call[0]), 'the sound arguments work');
      t.strictSame(await escapesFrom(owner, name, spoilt(call)), []);
    });
  }
}

t.test('the asynchronous functions', async (t) => {
  const junk = [null, 5n, Symbol('s')];
  const batching = [
    [{ jobs: [JOB] }, { cacheDir: folder }],
    [...TASK, 'jobs', 'shard', 'cacheDir', 'force', 'dryRun'],
  ];
  t.strictSame(await escapesFrom(api, 'batch', spoilt(batching, junk)), []);
  t.strictSame(
    await escapesFrom(
      api,
      'batch',
      junk.map((jobs) => ['jobs', jobs, [{ jobs }]]),
    ),
    [],
  );
  t.strictSame(await escapesFrom(api, 'packAsync', spoilt([[LIBRARY, {}], TASK], junk)), []);
  const opening = [
    [LIBRARY, {}],
    [...READ, 'signal', 'workers', 'maxQueue'],
  ];
  t.strictSame(await escapesFrom(api, 'openPackageAsync', spoilt(opening, junk)), []);
  const served = await api.openPackageAsync(LIBRARY, { workers: 1 });
  for (const [name, [sound, options]] of Object.entries(METHODS)) {
    const values = sound.map((value) => (value === opened ? served : value));
    t.strictSame(
      await escapesFrom(served, name, spoilt([values, name === 'section' ? [] : [...options, 'signal']])),
      [],
      name,
    );
  }
});

t.test('editing a result changes nothing in the package', async (t) => {
  const vandalise = (value) => {
    if (value instanceof Uint8Array) value.fill(0);
    else if (typeof value === 'object' && value !== null) {
      for (const key of Object.keys(value)) {
        vandalise(value[key]);
        delete value[key];
      }
    }
  };
  for (const [name, [values]] of Object.entries(METHODS)) {
    const result = opened[name](...values);
    const before = JSON.stringify(result);
    vandalise(result);
    t.equal(JSON.stringify(opened[name](...values)), before, name);
  }
});
