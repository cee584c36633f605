// Stdin, stdout and the text that commands read.
import { closeSync, openSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, pack } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { bifpack, bifpackUnder, filesIn, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const FILES = { 'l.bc': library(500), 'k.bc': tinyModule([{ name: 'k', calls: ['f1'] }]) };
const LINKED = link(FILES['k.bc'], { libraries: [FILES['l.bc']] }).bitcode;

/** Runs `work` with a descriptor for a file, as a shell's redirection gives one. */
function redirected(path, flags, work) {
  const file = openSync(path, flags);
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

t.test('- is stdin or stdout, and a stdout that carries a module carries nothing else', async (t) => {
  const cwd = scratch(t, FILES);
  const piped = (line, input) => bifpack(line.split(' '), { cwd, input: FILES[input], encoding: 'buffer' });
  for (const [line, input] of [
    ['link - -l l.bc -o -', 'k.bc'],
    ['link k.bc --library - --output /dev/stdout', 'l.bc'],
  ]) {
    const { status, stdout, stderr } = piped(line, input);
    t.strictSame([status, stdout], [0, LINKED], line);
    t.match(String(stderr), '1 definitions imported');
  }
  t.strictSame(piped('pack - -o -', 'l.bc').stdout, pack(FILES['l.bc']).package);
  t.equal(String(piped('workload - -o -', 'k.bc').stdout), '{"name":"<stdin>","calls":["f1"]}\n');
  for (const line of [
    'link - -l - l.bc - -o x --values -',
    'pack l.bc -o - --header -',
    'pack l.bc -o - --json',
    'unpack l.bc -o -',
  ])
    t.match(piped(line, 'k.bc'), { status: 2, stdout: { length: 0 } }, line);
  t.same(Object.keys(filesIn(cwd)).sort(), ['k.bc', 'l.bc']);
});

t.test('a redirection is an input or an output like any other', async (t) => {
  const cwd = scratch(t, FILES);
  const [kernel, out] = [join(cwd, 'k.bc'), join(cwd, 'out')];
  const words = (input, output) => ['link', input, '-l', 'l.bc', '-o', output];
  const refusal = { status: 1, stderr: /also an input/ };
  redirected(kernel, 'r', (file) => t.match(bifpack(words('-', 'k.bc'), { cwd, stdio: [file] }), refusal));
  redirected(kernel, 'a', (file) => t.match(bifpack(words('k.bc', '-'), { cwd, stdio: [0, file] }), refusal));
  t.strictSame(readFileSync(kernel), FILES['k.bc']);
  redirected(out, 'w', (file) => bifpack(words('k.bc', '/dev/stdout'), { cwd, stdio: [0, file] }));
  t.strictSame(readFileSync(out), LINKED);
});

t.test('a disk that fills under stdout is an error', async (t) => {
  const cwd = scratch(t, FILES);
  for (const line of ['inspect l.bc --symbols --json', 'inspect l.bc --symbols', 'pack l.bc -o -']) {
    const run = (file) => bifpackUnder('-f 8', line.split(' '), { cwd, stdio: [0, file] });
    t.match(
      redirected(join(cwd, 'out'), 'w', run),
      { status: 1, stderr: /^bifpack: error: .*cannot write.*too large.*\n$/ },
      line,
    );
  }
});

t.test('text that is not UTF-8, or is too long, is named as such wherever text is read', async (t) => {
  const cwd = scratch(t, {
    ...FILES,
    marked: Buffer.from('\ufeff{}', 'utf16le'),
    unmarked: Buffer.from('{}', 'utf16le'),
    latin: Buffer.from('größe', 'latin1'),
    'wide.ll': Buffer.from('\ufeffdeclare void @f()', 'utf16le'),
    huge: '',
  });
  truncateSync(join(cwd, 'huge'), 500_000_001);
  const refuses = (line, cause) => t.match(bifpack(line.split(' '), { cwd }), { status: 1, stderr: cause }, line);
  for (const start of [
    'pack l.bc -o p --workload ',
    'pack l.bc -o p --plan ',
    'pack -o p @',
    'batch ',
    'verify l.bc --header ',
  ].concat(['flags k.bc -o p --values ', 'accuracy k.bc -o p --table '])) {
    refuses(`${start}marked`, /^bifpack: error: marked: this is not UTF-8 text/);
    refuses(`${start}huge`, /^bifpack: error: huge: over the limit of 500,000,000 bytes/);
  }
  for (const name of ['unmarked', 'latin']) refuses(`pack l.bc -o p --workload ${name}`, /not UTF-8/);
  refuses('pack wide.ll -o p', /UTF-16 text.*must be UTF-8/);
});
