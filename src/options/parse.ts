// The one parser of command lines. Loading yargs takes longer than most commands run, so it only describes them.
import { parseArgs } from 'node:util';
import { usageError } from '../base/diagnostics.js';
import { checkOptions } from './check.js';
import { flagOf, isNumeric, type Option, type Table } from './table.js';

const numberIn = (word: string) => (word.trim() === '' || Number.isNaN(Number(word)) ? word : Number(word));

/** A list ends at a word that is plainly one of the command's own files. */
function continuesList(row: Option, word: string): boolean {
  if (row.many !== 'list') return false;
  if (isNumeric(row)) return numberIn(word) !== word;
  if (row.takesModules) return !/\.bifbc$/i.test(word);
  const isLibrary = /^@|\.(bc|ll|a|o|rlib)$/i.test(word) || (row.kind !== 'input' && /\.bifbc$/i.test(word));
  return row.kind === 'glob' || !isLibrary;
}

function valueOf(row: Option, word: string): unknown {
  if (row.kind === 'switch') return word === 'true' || (word !== 'false' && word);
  return isNumeric(row) ? numberIn(word) : word;
}

function tokensOf(flags: Map<string, { row: Option }>, args: string[]) {
  const options = Array.from(flags, ([flag, { row }]) => {
    const type = row.kind === 'switch' || row.mayBeEmpty ? 'boolean' : 'string';
    return [flag, { type, ...(row.letter && { short: row.letter }) }] as const;
  });
  return parseArgs({ args, options: Object.fromEntries(options), strict: false, tokens: true }).tokens;
}

/** Returns the options that the words give, checked, and without the defaults of the others. */
export function parseWords(table: Table, words: string[]): Record<string, unknown> {
  const rows = Object.entries(table).map(([name, row]) => ({ name, row }));
  const flags = new Map(rows.filter(({ row }) => !row.positional).map((one) => [flagOf(one.name, one.row), one]));
  const values: Record<string, unknown> = {};
  const give = ({ name, row }: (typeof rows)[number], word: string) => {
    if (row.many) ((values[name] ??= []) as unknown[]).push(valueOf(row, word));
    else values[name] = valueOf(row, word);
  };
  const rest: string[] = [];
  /** The flag that the next word follows. */
  let last: ((typeof rows)[number] & { rawName: string }) | undefined;
  const tokens = tokensOf(flags, words);
  const isGiven = (name: string) => tokens.some((token) => 'name' in token && flags.get(token.name)?.name === name);
  const takesOneWord = rows.some(({ row }) => row.manyWith && !isGiven(row.manyWith));
  for (const token of tokens) {
    if (token.kind === 'option') {
      const { rawName, inlineValue } = token;
      // LLVM's tools take `-o=out`.
      const value = inlineValue && rawName.length === 2 ? token.value.replace(/^=/, '') : token.value;
      const flag = flags.get(token.name);
      if (!flag) throw usageError(`there is no flag ${rawName}`);
      const { kind, many, mayBeEmpty } = flag.row;
      if (flag.name in values && !many && kind !== 'switch')
        throw usageError(`--${token.name} is given more than once`);
      if (kind !== 'switch' && !mayBeEmpty && (!value || (!inlineValue && /^-\D/.test(value))))
        throw usageError(`--${token.name} needs a value`);
      give(flag, value ?? (kind === 'switch' ? 'true' : ''));
      last = { ...flag, rawName };
    } else if (token.kind === 'option-terminator') last = undefined;
    else if (last && (continuesList(last.row, token.value) || values[last.name] === '')) give(last, token.value);
    else if (last?.row.kind === 'input' && last.row.many && last.rawName.startsWith('--') && rest.length > 0) {
      const choice = `give it a ${last.rawName} of its own, or move it next to ${rest.at(-1)}`;
      if (!takesOneWord) throw usageError(`it is unclear whether ${token.value} belongs to ${last.rawName}; ${choice}`);
      give(last, token.value);
    } else {
      rest.push(token.value);
      last = undefined;
    }
  }
  for (const one of rows.filter(({ row }) => row.positional))
    for (const word of rest.splice(0, one.row.many ? Infinity : 1)) give(one, word);
  if (rest.length > 0) throw usageError(`there are too many arguments, from ${rest[0]} on`);
  const nameOf = (name: string) =>
    table[name].positional ? `the argument <${name}>` : `--${flagOf(name, table[name])}`;
  checkOptions(table, values, { nameOf });
  return values;
}
