// Every record of every release goes through a pack, and the release that wrote it reads the result.
import t from 'tap';
import { pack } from '../../dist/index.js';
import { fixture, fixturesIn, releaseOf } from '../support/fixtures.js';
import { printModule } from '../support/printed-module.js';
import { sectionsOf } from '../support/sections.js';

const FIXTURES = fixturesIn('records', 'programs');
/** Each section costs a process, so only one release of each era is cut into single functions. */
const FINELY_SPLIT = ['3.8', '14', '22'];

function assertSameDefinitions(t, name, options, optFlags = []) {
  const version = releaseOf(name);
  const input = printModule(fixture(name).bytes, version, optFlags);
  const packed = pack(fixture(name), { strategy: 'sequential', ...options }).package;
  const sections = sectionsOf(packed).map((section) => printModule(section, version));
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
    assertSameDefinitions(t, name, { sectionSize: 1000 });
    if (FINELY_SPLIT.includes(releaseOf(name))) assertSameDefinitions(t, name, { sectionSize: 1 });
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
