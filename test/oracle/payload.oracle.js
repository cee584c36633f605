// The payload rules against answers recorded from IGC's own code, and against random calls that LLVM assembles.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import t from 'tap';
import { mapPayloads, PayloadMapping, PLATFORMS, readModule } from '../../dist/index.js';
import { answersOf, withoutWords } from '../payload/answers.js';
import { expectedAnswer, moduleText, narrowed, randomCall } from '../payload/model.js';
import { fixturePath } from '../support/fixtures.js';
import { assemble } from '../support/llvm.js';
import { Random } from '../support/random.js';

const cases = (extension) => readFileSync(fixturePath(`payload/payload-cases.${extension}`), 'utf8');
const recorded = JSON.parse(cases('json'));
const recordedPlatforms = Object.keys(recorded.platforms);

t.test('the presets are the recorded platforms', async (t) => {
  t.strictSame(narrowed(PLATFORMS, recorded.platforms), recorded.platforms);
});

t.test('the recorded padding', async (t) => {
  for (const [platform, intrinsics] of Object.entries(recorded.padding)) {
    const mapping = new PayloadMapping(platform);
    const row = (intrinsic, isCube) => Array.from({ length: 12 }, (_, at) => mapping.pad(intrinsic, isCube, at + 1));
    const rows = Object.keys(intrinsics).map((name) => [name, { plain: row(name, false), cube: row(name, true) }]);
    t.strictSame(Object.fromEntries(rows), intrinsics, platform);
  }
});

for (const release of [14, 22]) {
  const bitcode = assemble(cases('ll'), release);

  t.test(`the recorded cases, from LLVM ${release}`, async (t) => {
    for (const { platform, messages } of mapPayloads(bitcode, { platform: recordedPlatforms })) {
      const expected = recorded.cases.map(({ platforms, error, kind, ...rest }) => {
        delete rest.origin;
        return error ? { ...rest, error } : { ...rest, kind, ...platforms[platform] };
      });
      t.equal(messages.length, 60);
      t.strictSame(
        messages.map((message, at) => narrowed(message, expected[at])),
        expected,
        platform,
      );
    }
  });

  t.test(`the recorded cases and suprema as instructions, from LLVM ${release}`, async (t) => {
    const module = readModule(bitcode);
    const callIn = (name) => module.getFunction(name).instructions[0];
    for (const { platform, messages } of mapPayloads(bitcode, { platform: recordedPlatforms })) {
      t.strictSame(answersOf(new PayloadMapping(platform), module), messages.map(withoutWords), platform);
    }
    const mapping = new PayloadMapping('tgl');
    const suprema = recorded.supremum.map(({ a, b }) => {
      const found = mapping.supremum(callIn(a), callIn(b));
      return { a, b, result: found && (found === callIn(a) ? 'a' : 'b') };
    });
    t.strictSame(suprema, recorded.supremum);
  });

  t.test(`random calls on every preset, from LLVM ${release}`, async (t) => {
    const random = new Random(release);
    const calls = Array.from({ length: 4000 }, () => randomCall(random));
    const reports = mapPayloads(assemble(moduleText(calls, 7), release), { platform: Object.keys(PLATFORMS) });
    for (const { platform, messages } of reports) {
      const cases = calls.map((call, at) => {
        const site = { function: `shader${Math.floor(at / 7)}`, instruction: at % 7, intrinsic: call.intrinsic };
        const expected = { ...site, ...expectedAnswer(call, PLATFORMS[platform]) };
        return { call, expected, actual: narrowed(messages[at], expected) };
      });
      t.strictSame(
        cases.filter(({ expected, actual }) => !isDeepStrictEqual(actual, expected)).slice(0, 3),
        [],
        platform,
      );
    }
  });
}
