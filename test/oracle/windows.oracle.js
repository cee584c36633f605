// The built commands on Node for Windows, under Wine.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, pack } from '../../dist/index.js';
import { BIFPACK, bifpack, execute, PLAIN_ENV, ROOT, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { corpus, run, TOOLS } from '../support/llvm.js';

const env = { ...PLAIN_ENV, WINEPREFIX: join(TOOLS, 'wine'), WINEDEBUG: '-all' };
const wine = (words, cwd) => execute('wine', words, { env, cwd, stdio: 'ignore' });
const onWindows = (path) => `Z:${path.replaceAll('/', '\\')}`;
const command = (words, more) => ({ words: [onWindows(BIFPACK), ...words], ...more });
const [LIBRARY, KERNEL] = ['builtins', 'kernel'].map((name) => readFileSync(`${ROOT}examples/sample/${name}.14.bc`));
const OTHER = fixture('programs/library.14.bc').bytes;

// A new Wine folder calls itself Windows 7, which Node refuses.
wine(['winecfg', '-v', 'win10']);
t.teardown(() => execute('wineserver', ['-k'], { env }));

function runAll(t, cwd, steps) {
  const folder = scratch(t, { 'steps.json': JSON.stringify(steps) });
  const paths = [`${ROOT}test/oracle/windows/parent.cjs`, join(folder, 'steps.json'), join(folder, 'results.json')];
  wine([join(TOOLS, 'node-windows/node.exe'), ...paths.map(onWindows)], cwd);
  return JSON.parse(readFileSync(paths[2], 'utf8'));
}

const isSame = (cwd, ...names) => readFileSync(join(cwd, names[0])).equals(readFileSync(join(cwd, names[1])));

t.test("IGC's package and header, and a compressed one, are the same bytes as here", async (t) => {
  const cwd = scratch(t);
  const igc = (spell, name) => {
    const [main, size32, size64] = ['main', 'size32', 'size64'].map((part) => spell(corpus(`igc/${part}.bc`)));
    return ['pack', main, '--size32', size32, '--size64', size64, '-o', name, '--header', `${name}.h`];
  };
  const small = (spell, name) => ['pack', spell(corpus('rocm/ocml.bc')), '--compress', '-o', name];
  const steps = [command(igc(onWindows, 'windows')), command(small(onWindows, 'small-windows'))];
  t.match(runAll(t, cwd, steps), [{ status: 0 }, { status: 0 }]);
  for (const words of [igc(String, 'here'), small(String, 'small-here')]) t.equal(bifpack(words, { cwd }).status, 0);
  t.ok(isSame(cwd, 'windows', 'here'));
  t.ok(isSame(cwd, 'windows.h', 'here.h'));
  t.ok(isSame(cwd, 'small-windows', 'small-here'));
});

t.test('a link through pipes, and of many kernels by a wildcard', async (t) => {
  const packed = pack(LIBRARY).package;
  const cwd = scratch(t, { 'kernels/a.bc': KERNEL, 'kernels/b.bc': KERNEL, p: packed });
  const [piped, ...many] = runAll(t, cwd, [
    command(['link', '-', '-l', 'p', '-o', '-'], { input: 'kernels\\a.bc' }),
    command(['link', 'kernels/*.bc', '-l', 'p', '--out-dir', 'forward']),
    command(['link', 'kernels\\*.bc', '-l', 'p', '--out-dir', 'back\\']),
  ]);
  t.ok(Buffer.from(piped.stdout, 'latin1').equals(link(KERNEL, { libraries: [packed] }).bitcode));
  t.match(many, [{ status: 0 }, { status: 0 }]);
  for (const folder of ['forward', 'back']) t.same(readdirSync(join(cwd, folder)), ['a.bc', 'b.bc']);
});

t.test('an output that is open elsewhere', async (t) => {
  const cwd = scratch(t, { 'lib.bc': LIBRARY, p: 'old package', 'p.h': 'old header' });
  const words = ['pack', 'lib.bc', '-o', 'p', '--header', 'p.h', '--depfile', 'p.d'];
  const refused = runAll(t, cwd, [command(words, { held: 'p' }), command(words, { held: 'p.h' })]);
  t.match(refused, [
    { status: 1, stderr: /error: p: cannot write it/ },
    { status: 1, stderr: /error: p\.h: cannot write it/ },
  ]);
  const contents = () => readdirSync(cwd).flatMap((name) => (name === 'lib.bc' ? [] : readFileSync(join(cwd, name))));
  t.same(contents().map(String), ['old package', 'old header']);
  t.match(runAll(t, cwd, [command(words, { held: 'p', heldMs: 100 })]), [{ status: 0 }], 'a short use is waited out');
  t.equal(bifpack(['verify', 'p', '--header', 'p.h'], { cwd }).status, 0);
  t.equal(contents().length, 3);
});

t.test('globs of a batch, with backslashes and absolute', async (t) => {
  const cwd = scratch(t, { 'in/a.bc': LIBRARY, 'in/b.bc': OTHER });
  const globs = ['in\\*.bc', onWindows(join(cwd, 'in/*.bc')), `Z:${cwd}/in/*.bc`, 'in\\a.bc'];
  const steps = globs.map((glob, at) => command(['batch', '--each', glob, '--out-dir', `out${at}`]));
  for (const [at, result] of runAll(t, cwd, steps).entries()) {
    t.match(result, { status: 0 }, globs[at]);
    const packages = readdirSync(join(cwd, `out${at}`)).filter((name) => name.endsWith('.bifbc'));
    t.same(packages, at < 3 ? ['a.bifbc', 'b.bifbc'] : ['a.bifbc']);
  }
});

t.test('outputs that are no files', async (t) => {
  const cwd = scratch(t, { 'lib.bc': LIBRARY, 'k.bc': KERNEL });
  const packTo = (output) => command(['pack', 'lib.bc', '-o', output]);
  const results = runAll(t, cwd, [
    packTo('NUL'),
    packTo('con'),
    packTo('newdir\\'),
    packTo('Q:\\out\\p'),
    command(['link', 'k.bc', '-l', 'lib.bc', '--out-dir', 'Q:\\out']),
    command(['unpack', 'lib.bc', '-o', 'Q:\\out']),
    command(['batch', '--each', 'lib.bc', '--out-dir', 'Q:\\out']),
  ]);
  const missing = { status: 1, stderr: /Q:.*cannot write it/ };
  t.match(results, [
    { status: 0 },
    { status: 1, stderr: /device/ },
    { status: 1, stderr: /folder/ },
    missing,
    missing,
    missing,
    { status: 1 },
  ]);
  t.match(results.at(-1).stdout + results.at(-1).stderr, missing.stderr);
  t.same(
    readdirSync(cwd).filter((name) => !name.startsWith('.bifpack-cache')),
    ['k.bc', 'lib.bc'],
  );
});

t.test("the array that EMBED writes for MSVC, through clang's imitation of it", async (t) => {
  const bytes = pack(LIBRARY).package;
  const cwd = scratch(t, {
    p: bytes,
    'kernel32.def': 'LIBRARY kernel32.dll\nEXPORTS\nGetStdHandle\nWriteFile\nExitProcess\n',
    'show.c': `extern const char p_package[];
      extern const unsigned long long p_package_size;
      void *GetStdHandle(int), ExitProcess(int);
      int WriteFile(void *, const void *, unsigned, unsigned *, void *);
      void start(void) {
        unsigned count;
        WriteFile(GetStdHandle(-11), p_package, p_package_size, &count, 0);
        ExitProcess((unsigned long long)p_package % 16);
      }`,
  });
  run('llvm-dlltool', 14, ['-m', 'i386:x86-64', '-d', 'kernel32.def', '-l', 'kernel32.lib'], { cwd });
  const programs = ['c', 'cpp'].map((language) => {
    const script = ['-Dpackage=p', '-Dsymbol=p', `-Dsource=array.${language}`, '-P', `${ROOT}cmake/WriteArray.cmake`];
    run('cmake', undefined, script, { cwd });
    run(
      'clang',
      14,
      ['--driver-mode=cl', '/c', '/Zl', '/GS-', '/W4', '/WX', '/clang:-ffreestanding', 'show.c', `array.${language}`],
      { cwd },
    );
    const objects = ['show.obj', 'array.obj', 'kernel32.lib'];
    run('lld-link', 14, ['/entry:start', '/subsystem:console', `/out:${language}.exe`, ...objects], { cwd });
    return { program: onWindows(join(cwd, `${language}.exe`)), words: [] };
  });
  for (const { status, stdout } of runAll(t, cwd, programs)) {
    t.equal(status, 0);
    t.ok(Buffer.from(stdout, 'latin1').equals(bytes));
  }
});
