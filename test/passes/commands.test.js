import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, listFlags, readModule } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { kernelOf, libraryOf } from './programs.js';

const [SIN, TAN] = ['_Z15__spirv_ocl_sinf', '_Z15__spirv_ocl_tanf'];
const LIBRARY = libraryOf({
  [SIN]: '__bif_flag_MadEnable',
  __ocl_svml_sinf: '__bif_flag_CRMacros',
  mine: '__oclc_new',
});
const valuesIn = (module) => listFlags(module).map(({ name, value }) => `${name}=${value}`);

function folderFor(t) {
  const cwd = scratch(t, {
    'flags.bc': fixture('passes/flags.14.bc').bytes,
    'library.bc': LIBRARY,
    'good.bc': kernelOf({ [SIN]: '4', [TAN]: '5000' }),
    'bad.bc': kernelOf({ [SIN]: '0.5', [TAN]: '0.25' }),
    'values.json': '{"__oclc_new": 3}',
    'table.json': JSON.stringify({ builtins: { [SIN]: { low: 'mine' } } }),
  });
  return { run: (line) => bifpack(line.split(' '), { cwd }), output: join(cwd, 'out.bc') };
}

t.test('link picks variants, imports only those, and resolves their flags', async (t) => {
  const kernel = kernelOf({ [SIN]: '4' });
  const linked = link(kernel, { libraries: [LIBRARY], accuracy: true, flags: 'vc', noUndefined: true });
  t.strictSame(
    [linked.imported, linked.undefined, valuesIn(linked.bitcode)],
    [['__ocl_svml_sinf'], [], ['__bif_flag_CRMacros=1']],
  );
  const set = { MadEnable: true, __oclc_new: 1 };
  t.strictSame(valuesIn(link(kernel, { libraries: [LIBRARY], set }).bitcode), ['__bif_flag_MadEnable=1']);
  t.throws(() => link(kernel, { libraries: [LIBRARY], accuracy: true, noUndefined: true }), {
    symbol: '__bif_flag_CRMacros',
  });
  t.throws(() => link(kernel, { libraries: [LIBRARY], table: { builtins: {} } }), { message: /needs .*accuracy/ });
});

t.test('a setting reaches a flag that the link makes internal, but not a local that looks like one', async (t) => {
  const linkedWith = (linkage) => {
    const library = readModule(libraryOf({ [SIN]: '__oclc_daz_opt' }));
    const flag = library.getVariable('__oclc_daz_opt');
    Object.assign(flag, { initializer: library.constants.zero(flag.valueType), linkage });
    const options = { libraries: [library], internalize: true, set: { __oclc_daz_opt: 1 } };
    const [linked] = readModule(link(kernelOf({ [SIN]: undefined }), options).bitcode).variables;
    return `${linked.linkage} ${linked.initializer}`;
  };
  t.same([linkedWith('linkonce_odr'), linkedWith('internal')], ['internal i8 1', 'internal i8 0']);
});

t.test('bifpack link', async (t) => {
  const { run, output } = folderFor(t);
  t.match(run('link bad.bc -l library.bc -o out.bc --accuracy'), { status: 1, stderr: /"0.5".*"0.25"/ });
  t.match(run('link good.bc -l library.bc -o out.bc --accuracy --flags vc --no-undefined'), {
    status: 1,
    stderr: /svml_tanf/,
  });
  t.notOk(existsSync(output));
  t.match(run('link good.bc -l library.bc -o out.bc --accuracy --flags vc --set CRMacros=0'), {
    status: 0,
    stderr: /no library has the accuracy variant __ocl_svml_tanf \(needed by kernel1\) \[accuracy-missing-variant\]/,
  });
  t.strictSame(valuesIn(output), ['__bif_flag_CRMacros=0']);
  run('link good.bc -l library.bc -o out.bc --accuracy --table table.json --values values.json');
  t.strictSame(valuesIn(output), ['__oclc_new=3']);
});

t.test('bifpack flags', async (t) => {
  const { run, output } = folderFor(t);
  t.match(run('flags flags.bc'), { status: 2, stderr: /-o, or ask for --list/ });
  t.match(run('flags flags.bc --list -o out.bc'), { status: 2, stderr: /takes no --output/ });
  t.match(run('flags flags.bc -o out.bc --set Flush=1'), { status: 2, stderr: /the flags are PlatformType/ });
  t.match(run('flags flags.bc -o out.bc --values table.json'), {
    status: 1,
    stderr: /table.json: there is no flag "builtins"/,
  });
  t.match(run('flags library.bc -o values.json --values values.json'), { status: 1, stderr: /also an input/ });
  t.notOk(existsSync(output));
  t.match(run('flags flags.bc -o out.bc --set __oclc_daz_opt=1 FlushDenormals=0'), {
    stdout: 'out.bc: 13 flags resolved, 2 left without a value\n',
    stderr: /unresolved: __oclc_ISA_version/,
  });
  t.match(run('flags out.bc --list').stdout, /^__bif_flag_FlushDenormals +i8 +0 +2 +first, second$/m);
  t.strictSame(JSON.parse(run('flags out.bc --list --json').stdout), { flags: listFlags(output) });
  t.strictSame(JSON.parse(run('flags library.bc -o out.bc --json').stdout).unresolved, ['__oclc_new']);
});

t.test('bifpack accuracy', async (t) => {
  const { run, output } = folderFor(t);
  const failed = run('accuracy bad.bc -o out.bc --json');
  t.match(failed, { status: 1, stderr: /in @kernel0, .*\[accuracy-below-one\]\n.*in @kernel1/ });
  t.match(JSON.parse(failed.stdout).errors, [{ maxError: '0.5' }, { maxError: '0.25' }]);
  t.notOk(existsSync(output));
  t.match(run('accuracy good.bc -o out.bc'), {
    status: 0,
    stdout: 'out.bc: 2 calls rewritten',
    stderr: /has no ep variant/,
  });
  const { rewrites } = JSON.parse(run('accuracy good.bc -o out.bc --table table.json --json').stdout);
  t.strictSame(rewrites, [{ symbol: 'kernel0', from: SIN, to: 'mine', maxError: '4' }]);
});
