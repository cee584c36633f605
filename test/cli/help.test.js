import { join } from 'node:path';
import t from 'tap';
import { COMMANDS } from '#internal/commands/index.js';
import { parseWords } from '#internal/options/parse.js';
import { BIF_MANAGER, bifpack, execute, ROOT } from '../support/cli.js';

const NAMES = [...Object.keys(COMMANDS), 'bif-manager'];
const wordsOf = (line) =>
  Array.from(line.split(/ [|>] /)[0].matchAll(/'([^']*)'|"([^"]*)"|\S+/g), (word) => word[1] ?? word[2] ?? word[0]);

t.test("each command's help has examples, whole on their lines, that its parser accepts", async (t) => {
  const overview = bifpack(['--help']).stdout;
  for (const name of NAMES) {
    const isProgram = name === 'bif-manager';
    const { status, stdout } = isProgram ? execute(process.execPath, [BIF_MANAGER, '-h']) : bifpack([name, '--help']);
    const invocation = isProgram ? name : `bifpack ${name}`;
    const examples = stdout
      .split('\nExamples:\n')[1]
      .split('\n')
      .filter((line) => line.startsWith(`  ${invocation} `));
    const { default: command } = await import(`#internal/commands/${name}.js`);
    t.ok(status === 0 && examples.length > 0 && (isProgram || overview.includes(invocation)), name);
    for (const example of examples)
      t.ok(parseWords(command.options, wordsOf(example.slice(2 + invocation.length))), example);
  }
});

t.test('completion offers commands, flags and choices, and leaves file names to the shell', async (t) => {
  const offers = (...words) =>
    bifpack(['--get-yargs-completions', 'bifpack', ...words]).stdout.match(/^[\w-]+/gm) ?? [];
  t.match(bifpack(['completion']).stdout, 'bifpack --get-yargs-completions');
  t.ok(offers('').includes('batch'));
  t.ok(offers('pack', 'in.bc', '--').includes('--header-format'));
  t.notOk(offers('pack', 'in.bc', '--').includes('--o'));
  t.same(offers('pack', 'in.bc', '--header-format', ''), ['igc', 'igc-graph', 'c']);
  t.same(offers('pack', 'in.bc', '-o', ''), []);
});

t.test("--version is bifpack's own", async (t) => {
  const { VERSION } = await import('#internal/built.js');
  t.same(bifpack(['--version'], { cwd: join(ROOT, 'node_modules/yargs') }), {
    status: 0,
    stdout: `${VERSION}\n`,
    stderr: '',
  });
});
