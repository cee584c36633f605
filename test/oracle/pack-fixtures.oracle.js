// Every record of every release goes through a pack, and the release that wrote it reads the result.
import t from 'tap';
import { pack } from '../../dist/index.js';
import { fixture, fixturesIn, releaseOf } from '../support/fixtures.js';
import { assemble } from '../support/llvm.js';
import { takeApart } from '../support/package-pieces.js';
import { printModule } from '../support/printed-module.js';

const FIXTURES = fixturesIn('records', 'programs');
/** Each section costs a process, so only one release of each era is cut into single functions. */
const FINELY_SPLIT = ['3.8', '14', '23'];

function assertSameDefinitions(t, name, options, optFlags = [], { bytes } = fixture(name)) {
  const version = releaseOf(name);
  const input = printModule(bytes, version, optFlags);
  const packed = pack({ name, bytes }, { strategy: 'sequential', ...options }).package;
  const sections = takeApart(packed).sections.map((section) => printModule(section, version));
  // Unnamed types are numbered afresh in each module, and print like unnamed values. check-package tells them apart.
  const blur = (text) => (input.types.has('0') ? text.replace(/%\d+/g, '%') : text);
  const textsOf = (modules) => {
    const kept = modules.flatMap(({ definitions }) => definitions).filter(({ linkage }) => linkage !== 'appending');
    return [...new Set(kept.map(({ canonical }) => blur(canonical)))].sort();
  };
  const label = `${name} ${JSON.stringify(options)}`;
  t.same(textsOf(sections), textsOf([input]), label);
  const changed = sections
    .flatMap(({ types }) => [...types])
    .filter(([type, body]) => !/^\d+$/.test(type) && blur(body) !== blur(input.types.get(type) ?? ''));
  t.same(changed, [], `${label}: named types`);
}

t.test('each definition prints as before', async (t) => {
  t.ok(FIXTURES.length > 100);
  for (const name of FIXTURES) {
    for (const compress of [false, true]) assertSameDefinitions(t, name, { sectionSize: 1000, compress });
    if (FINELY_SPLIT.includes(releaseOf(name))) assertSameDefinitions(t, name, { sectionSize: 1 });
  }
});

t.test('records on both sides of each limit of the quick paths', async (t) => {
  const range = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  const calls = range(15, (count) => [
    `call float @takes${count}(${range(count, () => 'float %x')})`,
    `call fast float @takes${count}(${range(count, () => 'float 2.0')})`,
  ]);
  const names = [1, 31, 32, 1023, 1024].flatMap((length) =>
    ['n', '-', '\\C3'].map((character) => `%"${character.repeat(length)}" = fneg float %x`),
  );
  // %x recedes until its distance has four chunks, and the ids of the names have three.
  const chain = range(33_000, (at) => `%v${at + 1} = fadd float %v${at}, %x`);
  const text = `
    ${range(15, (count) => `declare float @takes${count}(${range(count, () => 'float')})`).join('\n')}
    define void @first() { ret void }
    define <2 x float> @edges(float %x, <2 x float> %pair) {
      br label %defines
    uses:
      %forward = fmul float %v0, %v33000
      %far = insertelement <2 x float> %pair, float %x, i32 1
      ret <2 x float> %far
    defines:
      %v0 = fneg float %x
      ${[...calls.flat(), ...names, ...chain].join('\n')}
      %farther = insertelement <2 x float> %pair, float %x, i32 0
      br label %uses
    }`;
  for (const version of [14, 22]) {
    const input = { bytes: assemble(text, version) };
    for (const compress of [false, true])
      assertSameDefinitions(t, `edges.${version}.bc`, { sectionSize: 1, compress }, [], input);
  }
});

t.test('stripDebug removes what opt removes', async (t) => {
  for (const name of FIXTURES.filter((name) => /debug|metadata|classes|library|traits/.test(name))) {
    // Older releases forget the locations in a loop's metadata, and so keep the whole compile unit.
    if (Number(releaseOf(name)) >= 7) assertSameDefinitions(t, name, { stripDebug: true }, ['-strip-debug']);
  }
});

t.test('discardValueNames removes what opt removes', async (t) => {
  // opt 3.8 has no such flag.
  for (const name of FIXTURES.filter((name) => /instructions|exceptions|classes|constants/.test(name))) {
    if (releaseOf(name) !== '3.8')
      assertSameDefinitions(t, name, { discardValueNames: true }, ['-discard-value-names']);
  }
});
