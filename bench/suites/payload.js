import { writeFileSync } from 'node:fs';
import { mapPayloads, PLATFORMS } from '../../dist/index.js';
import { expectedAnswer, moduleText, randomCall } from '../../test/payload/model.js';
import { assemble } from '../../test/support/llvm.js';
import { Random } from '../../test/support/random.js';
import * as bench from '../support.js';

const MESSAGES = 100_000;
const MESSAGES_PER_FUNCTION = 50;

export default function () {
  const random = new Random(1);
  const calls = [];
  while (calls.length < MESSAGES) {
    const call = randomCall(random);
    if (!expectedAnswer(call, PLATFORMS.dg2).error) calls.push(call);
  }
  const file = bench.scratch('messages.bc');
  writeFileSync(file, assemble(moduleText(calls, MESSAGES_PER_FUNCTION), 14));
  const map = () => mapPayloads(file, { platform: 'dg2' })[0].messages;
  if (map().filter(({ kind }) => kind).length !== MESSAGES) throw new Error('some messages were not mapped');

  const command = bench.bifpack('payload', file, '--platform', 'dg2', '--json');
  const subjects = [['opt-14', '-disable-output', file], bench.warm(map), command, [process.execPath, '-e', '0']];
  const [read, mapped, whole, start] = bench.bestTimes(7, ...subjects);
  bench.note('opt-14 -disable-output', bench.ms(read));
  bench.target('mapPayloads on 100,000 messages, against opt', mapped / read, { atMost: 1 / 3 }, bench.ms(mapped));
  bench.note(
    'bifpack payload --json, the whole process',
    `${bench.ms(whole)}, of which Node's start is ${bench.ms(start)}`,
  );
}
