import yargs, { type Argv, type FallbackCompletionFunction } from 'yargs';
import { VERSION } from '../built.js';
import { usageError } from '../base/diagnostics.js';
import { type Command, END_OF_LIST, endNumberLists, hideDash, PARSER_CONFIGURATION, runCommand } from './command.js';
import { complaintAbout } from './quick-parse.js';
import { print } from './terminal.js';

const EXIT_STATUS = 'Exit status: 0 for success, 1 for bad input or a failed check, 2 for wrong usage.';
const GENERAL_EXAMPLES = ['bifpack pack --help', 'bifpack completion >> ~/.bashrc'];

function synopsisOf(name: string, command: Command): string {
  const positionals = Object.entries(command.positionals).map(([word, { array, optional }]) => {
    const text = array ? `${word}..` : word;
    return optional ? `[${text}]` : `<${text}>`;
  });
  return [name, ...positionals].join(' ');
}

function describeCommand(parser: Argv, command: Command): Argv {
  for (const [word, { describe }] of Object.entries(command.positionals)) {
    parser.positional(word, { type: 'string', describe });
  }
  for (const [option, { required, ...spec }] of Object.entries(command.options)) {
    parser.option(option, { ...spec, demandOption: required ?? false });
  }
  return parser.check((values) => {
    const complaints = Object.entries(command.options).map(([option, spec]) => complaintAbout(option, spec, values));
    return complaints.find(Boolean) ?? true;
  });
}

/** Written here, since yargs would break a long example into lines that a shell cannot run. */
function examplesOf(invocation: string, command: Command): string[] {
  const lines = command.examples.flatMap(([words, meaning]) => ['', `  # ${meaning}`, `  ${invocation} ${words}`]);
  return ['', 'Examples:', ...lines.slice(1)];
}

/** Offers flags only once one is begun, so that the shell completes file names otherwise. */
const complete: FallbackCompletionFunction = (current, _, withDefaults, done) =>
  withDefaults((_error, words = []) => {
    const isWanted = (word: string) => !word.startsWith('-') || (current.startsWith('-') && !/^--.(:|$)/.test(word));
    done(words.filter(isWanted));
  });

/** A program that is one command passes it under the name `$0`. */
export async function fullParse(
  program: string,
  commands: Record<string, Command>,
  words: readonly string[],
): Promise<number> {
  let run = () => Promise.resolve(0);
  const parser = yargs()
    .scriptName(program)
    .version(VERSION)
    .alias('help', 'h')
    .option(END_OF_LIST, { type: 'boolean', hidden: true })
    .locale('en')
    .parserConfiguration(PARSER_CONFIGURATION)
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .strict()
    .exitProcess(false)
    .fail((message) => {
      const topic = Object.hasOwn(commands, words[0]) ? `${program} ${words[0]}` : program;
      throw usageError(`${message.replace(/\s*\n\s*/g, ' ').replaceAll(hideDash('-'), '-')} (see ${topic} --help)`);
    });
  for (const [name, command] of Object.entries(commands)) {
    parser.command(
      synopsisOf(name, command),
      command.describe,
      (inner) => describeCommand(inner, command),
      (values) => void (run = () => runCommand(command, values)),
    );
  }
  if (!('$0' in commands)) {
    parser
      .demandCommand(1, 'a command is needed')
      .recommendCommands()
      .completion('completion', 'Print a shell completion script, for bash or zsh', complete);
  }
  let output = '';
  const { help, _: positionals } = await parser.parseAsync(
    endNumberLists(Object.hasOwn(commands, words[0]) ? commands[words[0]] : commands.$0, words),
    {},
    (_error, _values, text) => void (output = text),
  );
  if (output) print(output.split('\n'));
  if (help) {
    const name = '$0' in commands ? '$0' : String(positionals[0]);
    if (Object.hasOwn(commands, name))
      print(examplesOf(name === '$0' ? program : `${program} ${name}`, commands[name]));
    else print(['', 'Examples:', ...GENERAL_EXAMPLES.map((example) => `  ${example}`)]);
    print(['', EXIT_STATUS]);
  }
  return run();
}
