// zlib is the judge of the core's deflater.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import t from 'tap';
import { deflateEach } from '#internal/core/deflater.js';
import { fixture, fixturesIn } from '../support/fixtures.js';
import { Random } from '../support/random.js';

const WINDOW = 1 << 15;
const random = new Random(1);
const noise = (length, values = 256) => Buffer.from(Array.from({ length }, () => random.below(values)));
const sizeOf = (pieces) => pieces.reduce((sum, { length }) => sum + length, 0);

function roundTrip(t, pieces, dictionary) {
  const streams = deflateEach(pieces, dictionary);
  const wrong = pieces.flatMap((piece, at) => {
    const { buffer, engine } = inflateRawSync(streams[at], { dictionary, info: true });
    return buffer.equals(piece) && engine.bytesWritten === streams[at].length ? [] : [at];
  });
  t.strictSame(wrong, []);
  return streams;
}

t.test('pieces of every short length, with and without a preset', async (t) => {
  const pieces = Array.from({ length: 600 }, (_, length) => noise(length, random.pick([1, 2, 5, 256])));
  for (const length of [0, 3, 4, 1000, WINDOW]) roundTrip(t, pieces, noise(length, 2));
});

t.test('matches of every length, and up to the end of the window', async (t) => {
  const preset = noise(WINDOW);
  const lengths = Array.from({ length: 300 }, (_, length) => Buffer.concat([preset.subarray(0, length), noise(2)]));
  const streams = roundTrip(t, [...lengths, Buffer.concat([noise(1), preset.subarray(0, 200)])], preset);
  t.ok(streams[258].length < 16, 'the first byte of the preset is within reach');
  t.ok(streams.at(-1).length > 200, 'and one byte later it is not');
});

t.test('a piece does not depend on those before it', async (t) => {
  const preset = noise(WINDOW, 4);
  const [small, large] = [noise(3000, 4), noise(5 * WINDOW, 4)];
  const streams = roundTrip(t, [small, large, small, small], preset);
  t.strictSame([streams[2], streams[3]], [streams[0], streams[0]]);
});

t.test('noise hardly grows, and a run shrinks a thousandfold', async (t) => {
  const [stored, run] = roundTrip(t, [noise(200_000), Buffer.alloc(6_000_000)], Buffer.alloc(0));
  t.ok(stored.length < 200_100);
  t.ok(run.length < 6000);
});

t.test('counts whose best code would be longer than deflate allows', async (t) => {
  // Each length of match comes as often as the two before it together, and the literals between them never repeat.
  const preset = noise(300);
  const lengths = [258, 227, 195, 163, 131, 115, 99, 83, 67, 59, 51, 43, 35, 31, 27, 23, 19, 17];
  const counts = [1, 2];
  while (counts.length < lengths.length) counts.push(counts.at(-1) + counts.at(-2));
  const skewed = lengths.flatMap((length, at) => Array(counts[at]).fill(preset.subarray(at, at + length)));
  const geometric = Array.from({ length: 40 }, (_, at) => {
    const draw = () => (random.oneIn(2 + (at % 5)) ? 0 : 1 + draw());
    return Buffer.from(Array.from({ length: 500 * at }, () => 7 * draw()));
  });
  roundTrip(t, [Buffer.concat(skewed), ...geometric], preset);
});

t.test("bitcode comes within a fiftieth of zlib's best", async (t) => {
  const [first, ...pieces] = fixturesIn('programs').map((name) => fixture(name).bytes);
  const dictionary = first.subarray(0, WINDOW);
  const best = sizeOf(pieces.map((piece) => deflateRawSync(piece, { dictionary, level: 9 })));
  t.ok(sizeOf(roundTrip(t, pieces, dictionary)) < best * 1.02);
});
