import { BifpackError } from '../base/diagnostics.js';
import { VERSION } from '../built.js';
import { type Command, hideDash, runCommand } from './command.js';
import { quickParse } from './quick-parse.js';
import { note, print } from './terminal.js';

export type CommandLoaders = Readonly<Record<string, () => Promise<{ default: Command }>>>;

async function dispatch(program: string, loaders: CommandLoaders, words: readonly string[]): Promise<number> {
  if (words[0] === '--version') {
    print(VERSION);
    return 0;
  }
  const [name, ...rest] = '$0' in loaders ? ['$0', ...words] : words;
  if (Object.hasOwn(loaders, name)) {
    const command = (await loaders[name]()).default;
    const parsed = quickParse(command, rest);
    if (parsed) return runCommand(command, parsed);
  }
  const loading = Object.entries(loaders).map(async ([key, load]) => [key, (await load()).default] as const);
  const { fullParse } = await import('./full-parse.js');
  return fullParse(program, Object.fromEntries(await Promise.all(loading)), words);
}

export async function main(program: string, loaders: CommandLoaders): Promise<void> {
  try {
    const status = await dispatch(program, loaders, process.argv.slice(2).map(hideDash));
    if (status !== 0) process.exitCode = status;
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    note(`${program}: error: ${error.message}`);
    process.exitCode = error.code === 'usage' ? 2 : 1;
  }
}
