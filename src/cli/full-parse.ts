import yargs, { type Argv } from 'yargs';
import { VERSION } from '../built.js';
import { usageError } from '../diagnostics.js';
import { type Command, PARSER_CONFIGURATION, runCommand } from './command.js';
import { complaintAbout } from './quick-parse.js';

function synopsisOf(name: string, command: Command): string {
  const positionals = Object.entries(command.positionals).map(([word, { array, optional }]) => {
    const text = array ? `${word}..` : word;
    return optional ? `[${text}]` : `<${text}>`;
  });
  return [name, ...positionals].join(' ');
}

function describeCommand(parser: Argv, name: string, command: Command): Argv {
  for (const [word, { describe }] of Object.entries(command.positionals)) {
    parser.positional(word, { type: 'string', describe });
  }
  for (const [option, { required, ...spec }] of Object.entries(command.options)) {
    parser.option(option, { ...spec, demandOption: required ?? false });
  }
  for (const [words, meaning] of command.examples)
    parser.example(`$0 ${name === '$0' ? '' : `${name} `}${words}\n  ${meaning}`, '');
  return parser.check((values) => {
    const complaints = Object.entries(command.options).map(([option, spec]) => complaintAbout(option, spec, values));
    return complaints.find(Boolean) ?? true;
  });
}

/** A program that is one command passes it under the name `$0`. */
export async function fullParse(
  program: string,
  commands: Record<string, Command>,
  words: readonly string[],
): Promise<number> {
  let run = () => Promise.resolve(0);
  const parser = yargs(words)
    .scriptName(program)
    .version(VERSION)
    .alias('help', 'h')
    .locale('en')
    .parserConfiguration(PARSER_CONFIGURATION)
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .epilogue('Exit status: 0 for success, 1 for bad input or a failed check, 2 for wrong usage.')
    .strict()
    .exitProcess(false)
    .fail((message) => {
      const topic = Object.hasOwn(commands, words[0]) ? `${program} ${words[0]}` : program;
      throw usageError(`${message.replace(/\s*\n\s*/g, ' ')} (see ${topic} --help)`);
    });
  for (const [name, command] of Object.entries(commands)) {
    parser.command(
      synopsisOf(name, command),
      command.describe,
      (inner) => describeCommand(inner, name, command),
      (values) => void (run = () => runCommand(command, values)),
    );
  }
  if (!('$0' in commands)) {
    parser
      .demandCommand(1, 'a command is needed')
      .recommendCommands()
      .completion('completion', 'Print a shell completion script');
  }
  await parser.parseAsync();
  return run();
}
