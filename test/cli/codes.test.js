import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { CODES } from '#internal/base/codes.js';
import { execute, ROOT } from '../support/cli.js';

t.test('the manual lists the codes of the table, as scripts/codes.js prints them', async (t) => {
  const { stdout } = execute(process.execPath, [join(ROOT, 'scripts/codes.js')]);
  t.equal(readFileSync(join(ROOT, 'docs/diagnostics.md'), 'utf8'), stdout);
});

// The compiler holds the other direction.
t.test('each code is listed once, and something raises it', async (t) => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => /(?<!codes)\.ts$/.test(name));
  const source = files.map((name) => readFileSync(join(ROOT, 'src', name), 'utf8')).join('');
  const codes = Object.values(CODES).flatMap(Object.keys);
  const COMPOSED = ['cannot-read', 'plugin-build', 'no-assembler', 'no-disassembler'];
  t.same(codes, [...new Set(codes)]);
  t.same(
    codes.filter((code) => !source.includes(`'${code}'`) && !COMPOSED.includes(code)),
    [],
  );
});
