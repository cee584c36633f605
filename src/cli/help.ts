// Help, completion, and the error for a command that does not exist.
import yargs, { type Argv, type FallbackCompletionFunction } from 'yargs';
import { usageError } from '../base/diagnostics.js';
import { VERSION } from '../built.js';
import type { Command, CommandLoaders } from '../commands/shared/command.js';
import { print } from '../commands/shared/terminal.js';
import { flagOf, isNumeric } from '../options/table.js';

const EXIT_STATUS = 'Exit status: 0 for success, 1 for bad input or a failed check, 2 for wrong usage.';
const GENERAL_EXAMPLES = ['  bifpack pack --help', '  bifpack completion >> ~/.bashrc'];

function synopsisOf(name: string, { options }: Command): string {
  const positionals = Object.entries(options).flatMap(([word, { positional, many, required }]) => {
    const text = many ? `${word}..` : word;
    return positional ? [required ? `<${text}>` : `[${text}]`] : [];
  });
  return [name, ...positionals].join(' ');
}

function declare(parser: Argv, { options }: Command): void {
  for (const [name, row] of Object.entries(options)) {
    const { kind, help, letter: alias, choices, required: demandOption } = row;
    const type = kind === 'switch' ? 'boolean' : isNumeric(row) ? 'number' : 'string';
    const describe = row.many === 'repeated' && !row.positional ? `${help}; may be repeated` : help;
    const shown = { describe, type, alias, choices, defaultDescription: row.default?.toString() } as const;
    if (row.positional) parser.positional(name, shown);
    else parser.option(flagOf(name, row), { ...shown, demandOption, array: row.many === 'list' });
  }
}

/** Offers flags only once one is begun, so that the shell completes file names otherwise. */
const complete: FallbackCompletionFunction = (current, _, withDefaults, done) =>
  withDefaults((_error, words = []) => {
    const isWanted = (word: string) => !word.startsWith('-') || (current.startsWith('-') && !/^--.(:|$)/.test(word));
    done(words.filter(isWanted));
  });

export async function help(program: string, loaders: CommandLoaders, words: string[]): Promise<void> {
  const parser = yargs().scriptName(program).version(VERSION).alias('help', 'h').locale('en').strict();
  parser.wrap(Math.min(120, process.stdout.columns ?? 120)).fail((message) => {
    throw usageError(`${message.replace(/\s*\n\s*/g, ' ')} (see ${program} --help)`);
  });
  let examples = GENERAL_EXAMPLES;
  for (const [name, load] of Object.entries(loaders)) {
    const command = (await load()).default;
    const invocation = name === '$0' ? program : `${program} ${name}`;
    const refuse = () => Promise.reject(usageError(`the command must come first, as in ${invocation} ...`));
    parser.command(synopsisOf(name, command), command.describe, (inner) => declare(inner, command), refuse);
    // Written here, since yargs would break a long example into lines that a shell cannot run.
    if (name === '$0' || words.includes(name))
      examples = command.examples
        .flatMap(([line, meaning]) => ['', `  # ${meaning}`, `  ${invocation} ${line}`])
        .slice(1);
  }
  if (!('$0' in loaders)) {
    parser.demandCommand(1, 'a command is needed').recommendCommands();
    parser.completion('completion', 'Print a shell completion script, for bash or zsh', complete);
  }
  let output = '';
  const parsed = await parser.parseAsync(words, {}, (_error, _values, text) => void (output = text));
  if (output) print(output.split('\n'));
  if (parsed.help) print(['', 'Examples:', ...examples, '', EXIT_STATUS]);
}
