import t from 'tap';
import { Spool } from '#internal/files/spool.js';

t.test('a spool gives back its bytes in order, from memory and then from its file', async (t) => {
  const spool = new Spool(10);
  t.teardown(() => spool.close());
  const read = () => Array.from(spool, (piece) => Buffer.from(piece).toString()).join('');
  for (const pieces of [
    ['held', 'in memory', 'x'.repeat(3e6), 'end'],
    ['afresh', 'and shorter'],
  ]) {
    spool.clear();
    for (const piece of pieces) spool.add(Buffer.from(piece));
    t.ok(read() === pieces.join(''));
  }
});
