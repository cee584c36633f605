import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { bifpack, execute, ROOT, scratch } from '../support/cli.js';

const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
const blockOf = (language) => new RegExp(`^\`\`\`${language}\n([^]*?)\n\`\`\``, 'm').exec(readme)[1];

t.test("the README's examples run", async (t) => {
  const cwd = scratch(t, { 'example.mjs': blockOf('js') });
  cpSync(join(ROOT, 'examples/sample'), cwd, { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/bifpack'));
  for (const line of blockOf('sh').split('\n')) t.equal(bifpack(line.split(' ').slice(1), { cwd }).status, 0, line);
  t.match(execute(process.execPath, ['example.mjs'], { cwd }).stdout, /bytes, with _Z3sinf, /);
});

t.test('every link in the manual leads to a file and a heading', async (t) => {
  const anchorsIn = (path) =>
    Array.from(readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : []));
  for (const page of ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...pages].map((name) => join(ROOT, name))) {
    for (const [link, file, anchor] of readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      t.ok(existsSync(target) && (!anchor || anchorsIn(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});
