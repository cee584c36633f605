// Packages that users have shipped must keep opening. Never write these fixtures again: add one for each new format.
import t from 'tap';
import { openPackage } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { answersOf } from '../support/stored-answers.js';

// records/globals.14.bc, with records/atomics.14.bc as its size32 module, in sequential sections of 4.
// The answers are those of the release that wrote it.
t.test('format 1', async (t) => {
  const answers = answersOf(openPackage, fixture('stored/format-1.bifbc'));
  t.strictSame(answers, JSON.parse(fixture('stored/format-1.answers.json').bytes));
});
