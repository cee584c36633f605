// Packages that users have shipped must keep opening. Never write these fixtures again: add one for each new format.
import t from 'tap';
import { openPackage } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';

// records/globals.14.bc, with records/atomics.14.bc as its size32 module, in sequential sections of 4.
t.test('format 1', async (t) => {
  const opened = openPackage(fixture('stored/format-1.bifbc'));
  t.match(opened.inspect(), { formatVersion: 1, id: 'f811d8855bc5ed8a', builtins: 26, entrySection: 16 });
  t.match(opened.verify(), { ok: true, sections: 17 });
  const reached = [
    { name: 'through_alias', kind: 'function', linkage: 'external', section: 0 },
    { name: 'alias_of_alias', kind: 'alias', linkage: 'weak', section: 7 },
    { name: 'function_alias', kind: 'alias', linkage: 'external', section: 7 },
    { name: 'aliased', kind: 'function', linkage: 'external', section: 7 },
    { name: 'shared_static', kind: 'variable', linkage: 'internal', section: 0 },
  ];
  t.match(opened.deps('through_alias'), { sections: [{ id: 0 }, { id: 7 }], symbols: reached });
  const extracted = openPackage(opened.extract({ func: 'through_alias' }).bitcode);
  t.match(
    extracted.deps('through_alias').symbols,
    reached.map(({ name, kind, linkage }) => ({ name, kind, linkage })),
  );
});
