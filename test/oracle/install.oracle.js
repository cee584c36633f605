// Installs bifpack into an empty folder as a user would, and packs there. This needs the npm registry or its cache.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { pack, readModule } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { execute, ROOT, scratch } from '../support/cli.js';
import { CONSUMER, CONSUMER_FILES, CONSUMER_RESULT, LIBRARY_ID } from '../support/consumer.js';

const TYPED_USE = `
import { batch, BifpackError, type PackResult, packAsync } from 'bifpack';
export const packed: Promise<PackResult> = packAsync('lib.bc', { signal: AbortSignal.timeout(1000) });
export const failures = batch('jobs.json').then(({ jobs }) => jobs.flatMap((job) => (job.status === 'failed' ? job.error.code : [])));
export const codeOf = (error: unknown) => error instanceof BifpackError && error.code;
// @ts-expect-error An unknown option.
void packAsync('lib.bc', { sectionsize: 1 });
`;

const COMMONJS_USE = `
import { openPackage, openPackageAsync } from 'bifpack';
async function main() {
  using opened = openPackage('lib.bc');
  await using served = await openPackageAsync('lib.bc');
  console.log(...opened.link('kernel.bc').imported, ...(await served.link('kernel.bc')).imported);
}
void main();
`;

function compile(cwd, ...words) {
  const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
  return succeed(cwd, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', ...types, ...words);
}

async function assertServes(t, cwd) {
  cpSync(join(ROOT, 'examples/service'), join(cwd, 'service'), { recursive: true });
  t.equal(compile(cwd, '--project', 'service'), '');
  const service = spawn(process.execPath, ['service/service.js', 'lib.bifbc', '0'], {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.teardown(() => service.kill());
  const lines = createInterface(service.stdout);
  const { port } = JSON.parse((await once(lines, 'line'))[0]);
  const post = (body) => fetch(`http://127.0.0.1:${port}`, { method: 'POST', body });
  const calleeOfLinked = async () => {
    const linked = readModule(await (await post(CONSUMER_FILES['kernel.bc'])).arrayBuffer());
    return linked.functions.find(({ isDeclaration }) => isDeclaration).name;
  };
  t.equal(await calleeOfLinked(), 'external');
  t.equal((await post('no bitcode')).status, 400);

  writeFileSync(join(cwd, 'lib.bifbc'), pack(library(3, 'newer')).package);
  const meanwhile = Promise.all(Array.from({ length: 48 }, calleeOfLinked));
  service.kill('SIGHUP');
  t.same(await once(lines, 'line'), ['reopened lib.bifbc']);
  t.same(
    (await meanwhile).filter((name) => name !== 'external' && name !== 'newer'),
    [],
  );
  t.equal(await calleeOfLinked(), 'newer');
}

function succeed(cwd, program, ...words) {
  // Unlike other children, npm needs the whole environment: it may name a registry and its certificates.
  const { status, stdout, stderr } = execute(program, words, { cwd, env: { ...process.env, NODE_OPTIONS: '' } });
  if (status !== 0) throw new Error(`${program} ${words.join(' ')}: ${stdout}${stderr}`);
  return stdout;
}

/** The files that git would commit, so that changes not yet committed are tested too. */
function copyOfSources(t) {
  const copy = scratch(t);
  const files = succeed(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(copy, file));
  return copy;
}

function assertInstalls(t, source) {
  const cwd = scratch(t, {
    ...CONSUMER_FILES,
    'package.json': '{"private": true, "type": "module"}',
    'use.js': `import * as bifpack from 'bifpack';${CONSUMER}`,
  });
  succeed(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  const bin = (name, ...words) => succeed(cwd, join(cwd, 'node_modules/.bin', name), ...words);
  t.equal(JSON.parse(bin('bifpack', 'pack', 'lib.bc', '-o', 'lib.bifbc', '--json')).id, LIBRARY_ID);
  succeed(cwd, 'env', 'BIFPACK_CORE=native', 'node_modules/.bin/bifpack', 'verify', 'lib.bifbc');
  t.match(bin('bif-manager', '--help'), 'Examples:');
  t.same(execute(process.execPath, ['use.js'], { cwd }), CONSUMER_RESULT);
  for (const file of ['bifpack.mjs', 'batch.schema.json']) {
    t.ok(existsSync(succeed(cwd, process.execPath, '-p', `require.resolve('bifpack/${file}')`).trim()), file);
  }
  t.notOk(readdirSync(join(cwd, 'node_modules')).includes('assemblyscript'), 'no compiler comes along');
  return cwd;
}

t.test('from the tarball, with types that stand alone', async (t) => {
  const sources = copyOfSources(t);
  cpSync(join(ROOT, 'dist'), join(sources, 'dist'), { recursive: true });
  // Some releases of npm run `prepare` despite --ignore-scripts, and the build is done.
  const manifest = JSON.parse(readFileSync(join(sources, 'package.json'), 'utf8'));
  writeFileSync(
    join(sources, 'package.json'),
    JSON.stringify({ ...manifest, scripts: { ...manifest.scripts, prepare: undefined } }),
  );
  const [{ filename }] = JSON.parse(succeed(sources, 'npm', 'pack', '--json'));
  const cwd = assertInstalls(t, join(sources, filename));

  const installed = join(cwd, 'node_modules/bifpack');
  const pages = ['README.md', ...readdirSync(join(installed, 'docs')).map((name) => `docs/${name}`)];
  const deadLinksIn = (page) =>
    Array.from(
      readFileSync(join(installed, page), 'utf8').matchAll(/\]\(([\w./-]+)[#)]/g),
      ([, target]) => target,
    ).filter((target) => !existsSync(join(installed, dirname(page), target)));
  t.strictSame(pages.filter((page) => page.endsWith('.md')).flatMap(deadLinksIn), [], 'the manual comes along, whole');

  writeFileSync(join(cwd, 'typed.ts'), TYPED_USE);
  t.equal(compile(cwd, '--noEmit', '--module', 'nodenext', 'typed.ts'), '');
  writeFileSync(join(cwd, 'older.cts'), COMMONJS_USE);
  t.equal(
    compile(cwd, '--module', 'node16', '--target', 'es2022', '--lib', 'es2022,esnext.disposable', 'older.cts'),
    '',
  );
  t.equal(succeed(cwd, process.execPath, 'older.cjs'), 'f1 f1\n');
  await assertServes(t, cwd);
});

t.test('from a git URL', async (t) => {
  const sources = copyOfSources(t);
  const git = (...words) =>
    succeed(sources, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...words);
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'The sources');
  assertInstalls(t, `git+${pathToFileURL(sources)}`);
});
