// Compiles each kind of header with each compiler, and holds its answers against a plain model.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { scratch } from '../support/cli.js';
import { modelOf, ODD_NAMES, packArguments, randomLibrary } from '../support/graph-model.js';
import { run, verify } from '../support/llvm.js';
import { sectionsOf, tableOf } from '../support/sections.js';

const CPP = [
  ['g++', '-x', 'c++', '-std=c++11'],
  ['clang++-22', '-x', 'c++', '-std=c++20'],
  ['clang++-14', '-x', 'c++', '-std=c++17', '-stdlib=libc++'],
];
const C = [
  ['gcc', '-std=c99'],
  ['clang-22', '-std=c99'],
];
const STRANGERS = ['', 'external', 'v0', 'f', 'f00', 'narrow', 'long'.repeat(1499)];
const EMPTY = { main: [], 32: [], 64: [] };

/** Returns the numbers on each line that the asker prints. */
function ask(cwd, [compiler, ...flags], format, names) {
  const asker = fileURLToPath(new URL(`askers/${format}.${format === 'c' ? 'c' : 'cpp'}`, import.meta.url));
  const strict = ['-Wall', '-Wextra', '-Werror', '-I.'];
  run(compiler, undefined, [...flags, ...strict, asker, '-o', 'ask'], { cwd });
  const input = Buffer.from(names.map((name) => `${name}\0`).join(''), 'latin1');
  const lines = run(join(cwd, 'ask'), undefined, [], { input }).stdout.split('\n').slice(0, -1);
  return lines.map((line) => (line.match(/\d+/g) ?? []).map(Number));
}

function assertAnswers(t, library, sectionSize, format, compilers) {
  const options = { sectionSize, headerFormat: format, headerPrefix: 'lib' };
  const packed = pack(...packArguments(library, options));
  const cwd = scratch(t);
  writeFileSync(join(cwd, 'header.h'), packed.header);
  const model = modelOf(library, sectionSize);
  const names = [...new Set([...model[32].lists.keys(), ...model[64].lists.keys(), ...STRANGERS])];
  const lists = names.flatMap((name) => [32, 64].map((width) => model[width].lists.get(name) ?? []));
  const longest = Math.max(...lists.map((list) => list.length));
  const padded = (list) => (list.length > 0 ? Array.from({ length: longest }, (_, at) => list[at] ?? list[0]) : []);
  const [entry, ...records] = tableOf(packed.package);

  for (const compiler of compilers) {
    const label = compiler.join(' ');
    const [entries, ...rest] = ask(cwd, compiler, format, names);
    const answers = rest.splice(0, lists.length);
    if (library !== EMPTY) t.same(entries, [model[32].entry, model[64].entry], label);
    if (format === 'igc') t.same(answers, lists.map(padded), label);
    if (format === 'c') {
      t.same([answers, rest], [lists, records.map(({ start, size }) => [entry.size + start, size])], label);
    }
    if (format === 'igc-graph') {
      // Edges between sections lead to all that a builtin needs, and to no more only where each is alone in its section.
      const known = answers.map((ids, at) => (lists[at].length > 0 ? lists[at].filter((id) => ids.includes(id)) : ids));
      t.same([answers.map(([home]) => home), known], [lists.map(([home]) => home), lists], label);
    }
  }
}

t.test('LLVM accepts the generated modules and their sections', async (t) => {
  const [main, options] = packArguments(randomLibrary(1, ODD_NAMES), { sectionSize: 20 });
  for (const bytes of [main, ...sectionsOf(pack(main, options).package)]) t.equal(verify(bytes, 16), '');
});

for (const format of ['igc', 'igc-graph', 'c']) {
  const compilers = format === 'c' ? [...C, ...CPP] : CPP;
  t.test(`${format}: odd names`, async (t) => assertAnswers(t, randomLibrary(1, ODD_NAMES), 3, format, compilers));
  t.test(`${format}: no builtin`, async (t) => assertAnswers(t, EMPTY, 1, format, compilers.slice(0, 2)));
  t.test(`${format}: more sections than a byte counts`, async (t) => {
    const names = Array.from({ length: 300 }, (_, at) => `more${at}`);
    assertAnswers(t, randomLibrary(2, names), 1, format, compilers.slice(0, 1));
  });
}

t.test('a header compiles without warnings where nothing in it is used', async (t) => {
  for (const headerFormat of ['igc', 'igc-graph', 'c']) {
    const { header } = pack(...packArguments(randomLibrary(3), { headerFormat }));
    const cwd = scratch(t, { 'header.h': header, 'user.c': '#include "header.h"\n' });
    for (const [compiler, ...flags] of headerFormat === 'c' ? [...C, ...CPP] : CPP) {
      const words = [...flags, '-Wall', '-Wextra', '-pedantic', '-c', 'user.c'];
      t.equal(run(compiler, undefined, words, { cwd }).stderr, '', `${headerFormat}, ${compiler}`);
    }
  }
});

t.test("two packages' headers compile together only under two prefixes", async (t) => {
  const headerOf = (seed, headerPrefix) =>
    pack(...packArguments(randomLibrary(seed), { headerFormat: 'c', headerPrefix })).header;
  const cwd = scratch(t, { 'a.h': headerOf(1, 'one'), 'b.h': headerOf(2, 'one'), 'c.h': headerOf(2, 'two') });
  const compile = (...names) =>
    run('gcc', undefined, ['-xc', '-fsyntax-only', '-'], {
      cwd,
      input: names.map((name) => `#include "${name}"\n`).join(''),
    });
  t.throws(() => compile('a.h', 'b.h'), /Another package's header has the same names/);
  t.equal(compile('a.h', 'c.h', 'a.h').stderr, '');
});
