import { BifpackError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import { type Command, runCommand } from './command.js';
import { quickParse } from './quick-parse.js';

export type CommandLoaders = Readonly<Record<string, () => Promise<{ default: Command }>>>;

async function dispatch(program: string, loaders: CommandLoaders, words: readonly string[]): Promise<number> {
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
    process.exitCode = await dispatch(program, loaders, process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    process.stderr.write(`${program}: error: ${printable(error.message)}\n`);
    process.exitCode = error.code === 'usage' ? 2 : 1;
  }
}
