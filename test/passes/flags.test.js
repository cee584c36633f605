import t from 'tap';
import { createModule, link, listFlags, openPackage, pack, readModule, resolveFlags } from '../../dist/index.js';
import { IGC } from '#internal/rules/igc.js';
import { show, typeOf } from '../ir/support.js';
import { fixture } from '../support/fixtures.js';

const LIBRARY = fixture('passes/flags.14.bc');

function heldBy(bitcode) {
  const describe = ({ linkage, isConstant, initializer }) =>
    [linkage !== 'external' && linkage, !isConstant && 'global', initializer ? show(initializer) : 'undefined']
      .filter(Boolean)
      .join(' ');
  return Object.fromEntries(
    readModule(bitcode).variables.map((each) => [each.name.replace('__bif_flag_', ''), describe(each)]),
  );
}

function declaring(types) {
  const module = createModule({ llvm: 14 });
  for (const [name, type] of Object.entries(types))
    module.addVariable(name, typeOf(module, type), { isConstant: true });
  return module.write();
}

for (const release of [4, 14, 22]) {
  t.test(`each kind of global, in bitcode of LLVM ${release}`, async (t) => {
    const { bitcode, unresolved } = resolveFlags(fixture(`passes/flags.${release}.bc`), { preset: 'vc' });
    t.strictSame(heldBy(bitcode), {
      FlushDenormals: 'i8 1',
      CRMacros: 'global i32 1',
      MadEnable: 'i8 0',
      APIRS: 'weak i8 0',
      OptDisable: 'internal i8 1',
      UseLSC: 'private i8 1',
      JointMatrixLoadStoreOpt: 'i32 3',
      __JointMatrixLoadStoreOpt: 'true',
      UseNative64BitIntBuiltin: 'i64 1',
      MaxHWThreadIDPerSubDevice: 'i64 1',
      ProfilingTimerResolution: '0',
      __ProfilingTimerResolution: 'i32 0',
      UseAssumeInGetGlobalId: 'i8 1',
      Nope: 'undefined',
      __FlushDenormals: 'i32 1',
      __SubDeviceID: 'global undefined',
      __oclc_ISA_version: 'undefined',
      __oclc_daz_opt: 'undefined',
      plain: 'i8 7',
    });
    t.strictSame(unresolved, ['__bif_flag_Nope', '__oclc_ISA_version', '__oclc_daz_opt']);
    t.equal(resolveFlags(bitcode).resolved.length, 12, 'a value that is there already counts too');
  });
}

t.test("the vector compiler's values", async (t) => {
  const types = Object.entries(IGC.flags).map(([name, { kind }]) => [
    `__bif_flag_${name}`,
    kind === 'Float' ? 'float' : 'i32',
  ]);
  const { resolved } = resolveFlags(declaring(Object.fromEntries(types)));
  t.equal(resolved.length, 43);
  t.strictSame(
    resolved
      .filter(({ value }) => value !== 0)
      .map(({ name, value }) => `${name.slice(11)}=${value}`)
      .sort(),
    [
      'CRMacros=1',
      'FlushDenormals=1',
      'JointMatrixLoadStoreOpt=3',
      'MaxHWThreadIDPerSubDevice=1',
      'UseAssumeInGetGlobalId=1',
      'UseNative64BitFloatBuiltin=1',
      'UseNative64BitIntBuiltin=1',
    ],
  );
});

t.test('a preset that nobody named fills only the flags that have no value', async (t) => {
  const names = ['FlushDenormals', 'PlatformType', 'MadEnable', 'CRMacros'];
  const input = declaring(Object.fromEntries(names.map((name) => [`__bif_flag_${name}`, 'i32'])));
  const first = resolveFlags(input, { set: { FlushDenormals: false, PlatformType: 1271 } }).bitcode;
  const held = (options) => Object.values(heldBy(resolveFlags(first, options).bitcode));
  t.strictSame(held({ set: { MadEnable: true } }), ['i32 0', 'i32 1271', 'i32 1', 'i32 1']);
  t.strictSame(held({ set: { __oclc_daz_opt: 1 } }), ['i32 0', 'i32 1271', 'i32 0', 'i32 1']);
  t.strictSame(held({ preset: 'vc' }), ['i32 1', 'i32 0', 'i32 0', 'i32 1']);
  const linked = (options) => Object.values(heldBy(link(first, { libraries: [LIBRARY], ...options }).bitcode));
  t.strictSame(linked({ set: { MadEnable: true } }), held({ set: { MadEnable: true } }));
  t.strictSame(linked({ flags: 'vc' }), held({ preset: 'vc' }));
});

t.test("a file with a value for each of IGC's first 42 flags serves a module that has no other", async (t) => {
  const values = Object.fromEntries(
    Object.keys(IGC.flags)
      .slice(0, 42)
      .map((name) => [name, 1]),
  );
  const resolve = (name) => resolveFlags(declaring({ [`__bif_flag_${name}`]: 'i8' }), { preset: 'none', values });
  t.match(resolve('UseBfn').resolved, [{ value: 1 }]);
  t.throws(() => resolve('SPVINTELBindlessImages'), { code: 'flag-missing-value', message: /SPVINTELBindlessImages$/ });
});

t.test('a module without flags is returned as it is', async (t) => {
  const input = fixture('passes/marked.14.bc');
  t.strictSame(resolveFlags(input), { bitcode: input.bytes, resolved: [], unresolved: [] });
});

t.test('settings', async (t) => {
  const held = (options) => heldBy(resolveFlags(LIBRARY, options).bitcode);
  t.has(held({ set: { ProfilingTimerResolution: 1 } }), {
    ProfilingTimerResolution: '1',
    __ProfilingTimerResolution: 'i32 1065353216',
  });
  for (const option of ['set', 'values']) {
    t.throws(() => held({ [option]: new Map([['MadEnable', true]]) }), { code: 'usage' }, 'a Map is not ignored');
  }
  t.has(held({ set: ['ProfilingTimerResolution=0.1'] }), { ProfilingTimerResolution: `${Math.fround(0.1)}` });
  t.has(held({ set: ['MaxHWThreadIDPerSubDevice=-1'] }), { MaxHWThreadIDPerSubDevice: 'i64 4294967295' });
  t.has(held({ set: ['__FlushDenormals=FALSE', '__bif_flag_Nope=200'] }), { FlushDenormals: 'i8 0', Nope: 'i8 200' });
  for (const [given, number] of [
    ['gfx906', 9006],
    ['gfx90a', 9010],
    ['gfx1036', 10306],
    [9008, 9008],
  ]) {
    t.has(held({ set: { __oclc_ISA_version: given } }), { __oclc_ISA_version: `i32 ${number}` });
  }
  const values = Buffer.from('\ufeff{\r\n\r\n"MadEnable": true, "APIRS": true, "__oclc_daz_opt": 1}\r\n');
  t.has(held({ values, set: { APIRS: false } }), { MadEnable: 'i8 1', APIRS: 'weak i8 0', __oclc_daz_opt: 'i8 1' });
  const all = Object.fromEntries(Object.keys(IGC.flags).map((name) => [name, 0]));
  t.has(held({ preset: 'none', values: all }), { FlushDenormals: 'i8 0' });
  delete all.UseBfn;
  t.throws(() => held({ preset: 'none', values: all }), { code: 'flag-missing-value', message: /given for UseBfn$/ });
});

t.test('a wrong setting is refused with what is accepted', async (t) => {
  for (const [setting, message] of [
    [
      'flushdenormals=1',
      /no flag "flushdenormals" \(the nearest is FlushDenormals\); the flags are PlatformType, .*__bif_flag_Nope$/,
    ],
    ['__oclc_daz=1', /the nearest is __oclc_daz_opt/],
    ['__SubDeviceID=1', /no flag "__SubDeviceID"/],
    ['MadEnable', /must be NAME=VALUE/],
    ['MadEnable=2', /must be true, false, 1 or 0/],
    ['PlatformType=', /a whole number from 0 to 4294967295/],
    ['JointMatrixLoadStoreOpt=1.5', /a whole number/],
    ['JointMatrixLoadStoreOpt=2147483648', /to 2147483647/],
    ['ProfilingTimerResolution=1e39', /fits a float/],
    ['ProfilingTimerResolution=83,3', /such as 83.3/],
    ['__oclc_ISA_version=906', /such as gfx90a/],
    ['__oclc_ABI_version=4', /400, 500 or 600/],
    ['__bif_flag_Nope=256', /from -128 to 255/],
  ]) {
    t.throws(() => resolveFlags(LIBRARY, { set: [setting] }), { code: 'usage', message }, setting);
  }
  const values = { name: 'v.json', bytes: Buffer.from('{"MadEnable": [true]}') };
  t.throws(() => resolveFlags(LIBRARY, { values }), {
    code: 'bad-flag-values',
    message: /^v.json: MadEnable is \[true\]/,
  });
  t.throws(() => resolveFlags(LIBRARY, { preset: 'scalar' }), { code: 'usage', message: /one of vc, none/ });
  t.throws(() => resolveFlags(LIBRARY, { sets: {} }), { code: 'usage' });
});

t.test('a global of the wrong type is refused', async (t) => {
  for (const [symbol, type] of [
    ['__bif_flag_MadEnable', 'float'],
    ['__bif_flag_ProfilingTimerResolution', 'i32'],
    ['__ProfilingTimerResolution', 'i64'],
  ]) {
    t.throws(() => resolveFlags(declaring({ [symbol]: type })), { code: 'flag-type-mismatch', symbol });
  }
});

t.test('a module and its package list the same readers', async (t) => {
  const expected = [
    { name: '__ProfilingTimerResolution', type: 'i32', value: null, readers: ['second'] },
    { name: '__bif_flag_APIRS', type: 'i8', value: 1, readers: ['second'] },
    { name: '__bif_flag_FlushDenormals', type: 'i8', value: null, readers: ['first', 'second'] },
    { name: '__bif_flag_Nope', type: 'i8', value: null, readers: ['first'] },
    { name: '__oclc_ISA_version', type: 'i32', value: null, readers: ['third'] },
  ];
  const packed = pack(LIBRARY, { strategy: 'sequential', sectionSize: 1 }).package;
  for (const library of [LIBRARY, packed, openPackage(packed)]) t.strictSame(listFlags(library), expected);
});
