// A command line that the quick parser accepts must mean to it what it means to yargs.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import t from 'tap';
import { hideDash, runCommand } from '#internal/cli/command.js';
import { fullParse } from '#internal/cli/full-parse.js';
import { quickParse } from '#internal/cli/quick-parse.js';
import { ROOT } from '../support/cli.js';
import { Random } from '../support/random.js';

const NAMES = readdirSync(join(ROOT, 'src/cli/commands')).map((file) => basename(file, '.ts'));
const LINES_PER_COMMAND = 40;
const TEXTS = [
  'a.bc',
  'two words',
  '-',
  '007',
  '0x10',
  '1e3',
  'true',
  'false',
  'a=b',
  'a.b',
  '@list',
  'a,b',
  '"q"',
  '',
];
const STRAYS = ['--unknown', '-z', 'more.bc', '-5'];

function wordsFor(random, name, { type, alias, array, choices }) {
  const flag = alias && random.oneIn(2) ? `-${alias}` : `--${name}`;
  const values =
    choices?.map(String) ??
    { string: TEXTS, number: ['8', '1.5', '-2', '0x10', '1e3', 'x'], boolean: ['true', 'false'] }[type];
  if (type === 'boolean' && !random.oneIn(4)) return [flag];
  if (random.oneIn(4)) return [`${flag}=${random.pick(values)}`];
  return [flag, ...Array.from({ length: array && random.oneIn(2) ? 2 : 1 }, () => random.pick(values))];
}

function lineFor(random, { positionals, options }) {
  const entries = Object.entries(options);
  const chosen = [...entries.filter(([, { required }]) => required), random.pick(entries), random.pick(entries)];
  const flags = chosen.flatMap(([name, spec]) => wordsFor(random, name, spec));
  const words = Object.values(positionals).flatMap(({ array }) =>
    Array.from({ length: array ? 2 : 1 }, () => random.pick(TEXTS)),
  );
  const line = random.oneIn(4) ? [...flags, ...words] : [...words, ...flags];
  return random.oneIn(6) ? line.toSpliced(random.pick([...line.keys()]), 0, random.pick(STRAYS)) : line;
}

for (const [seed, name] of NAMES.entries()) {
  t.test(name, async (t) => {
    const random = new Random(seed);
    let seen;
    const command = {
      ...(await import(`#internal/cli/commands/${name}.js`)).default,
      run: (values) => void (seen = values),
    };
    const valuesFrom = async (run) => {
      seen = undefined;
      await run().catch((error) => (seen = error.message));
      return seen;
    };
    const [quick, full] = [{}, {}];
    for (let count = 0; count < LINES_PER_COMMAND; count++) {
      const words = lineFor(random, command).map(hideDash);
      const parsed = quickParse(command, words);
      if (!parsed) continue;
      quick[JSON.stringify(words)] = await valuesFrom(() => runCommand(command, parsed));
      full[JSON.stringify(words)] = await valuesFrom(() => fullParse('bifpack', { [name]: command }, [name, ...words]));
    }
    t.ok(Object.keys(quick).length >= 5, 'enough lines are plainly right');
    t.strictSame(quick, full);
  });
}

t.test('the quick parser alone takes `help`, and what follows `--`, for the names that they are', async (t) => {
  const { default: deps } = await import('#internal/cli/commands/deps.js');
  t.strictSame(quickParse(deps, ['p', 'help']), { file: 'p', names: ['help'] });
  t.strictSame(quickParse(deps, ['--', '-p', '--json']), { file: '-p', names: ['--json'] });
});
