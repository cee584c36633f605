import { BifpackError } from '../base/diagnostics.js';
import { VERSION } from '../built.js';
import type { Command, CommandLoaders } from '../commands/shared/command.js';
import { note, print, warn, yieldStdoutTo } from '../commands/shared/terminal.js';
import { Files } from '../files/files.js';
import { holdSignals } from '../files/signals.js';
import { parseWords } from '../options/parse.js';

/** From the first write on, a signal waits for the event loop. Letting go would lose one that has just arrived. */
function untilTheEnd(write: () => void): void {
  holdSignals();
  write();
  // Two turns, so that the event loop polls for signals before the process ends.
  setImmediate(() => setImmediate(() => undefined));
}

async function run(invocation: string, command: Command, words: string[]): Promise<unknown> {
  let values;
  try {
    values = parseWords(command.options, words);
  } catch (error) {
    throw Object.assign(error as Error, { message: `${(error as Error).message} (see ${invocation} --help)` });
  }
  // cmd and PowerShell leave wildcards to the program.
  if (process.platform === 'win32' && words.some((word) => /[*?]/.test(word)))
    await (await import('../options/wildcards.js')).expandWildcards(command.options, values);
  const files = new Files(untilTheEnd, values.json ? '--json' : undefined);
  yieldStdoutTo(files);
  const status = await command.run(values as never, files);
  warn(files.notes);
  return status;
}

/** A program that is one command passes it under the name `$0`. */
export async function main(program: string, loaders: CommandLoaders): Promise<void> {
  const words = process.argv.slice(2);
  const flags = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  const [name, ...rest] = '$0' in loaders ? ['$0', ...words] : words;
  try {
    if (flags.includes('--version')) return print(VERSION);
    if (!Object.hasOwn(loaders, name) || flags.includes('--help') || flags.includes('-h'))
      return await (await import('./help.js')).help(program, loaders, words);
    const status = await run(name === '$0' ? program : `${program} ${name}`, (await loaders[name]()).default, rest);
    if (status) process.exitCode = status as number;
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    note(`${program}: error: ${error.message}`);
    process.exitCode = error.code === 'usage' ? 2 : 1;
  }
}
