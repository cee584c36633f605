// Loading yargs takes longer than most commands run. So a command line that is plainly right goes through yargs' parser
// alone, and yargs itself is loaded for help, completion and anything in doubt.
import parse from 'yargs-parser';
import { type Command, END_OF_LIST, endNumberLists, type OptionSpec, PARSER_CONFIGURATION } from './command.js';

/** What is wrong with an option's value beyond what yargs checks, if anything. */
export function complaintAbout(name: string, spec: OptionSpec, parsed: Record<string, unknown>): string | undefined {
  if (!Object.hasOwn(parsed, name)) return undefined;
  const value = parsed[name];
  if (Array.isArray(value) && !spec.array) return `--${name} is given more than once`;
  if ([value].flat().some(Number.isNaN)) return `--${name} takes a number`;
  const isEmpty = [value].flat().every((item) => item === undefined || item === '');
  return isEmpty && !spec.mayBeEmpty ? `--${name} needs a value` : undefined;
}

function isAcceptable(name: string, spec: OptionSpec, parsed: Record<string, unknown>): boolean {
  if (!Object.hasOwn(parsed, name)) return !spec.required;
  const isChoice = (item: unknown) => spec.choices?.includes(item as string) ?? true;
  return complaintAbout(name, spec, parsed) === undefined && [parsed[name]].flat().every(isChoice);
}

export function quickParse(command: Command, words: readonly string[]): Record<string, unknown> | undefined {
  const options = Object.entries(command.options);
  const named = (test: (spec: OptionSpec) => unknown) => options.filter(([, spec]) => test(spec)).map(([name]) => name);
  const { _: rest, ...parsed }: Record<string, unknown> & { _: unknown[] } = parse(endNumberLists(command, words), {
    string: named(({ type }) => type === 'string'),
    number: named(({ type }) => type === 'number'),
    boolean: [END_OF_LIST, ...named(({ type }) => type === 'boolean')],
    array: named(({ array }) => array),
    alias: Object.fromEntries(options.flatMap(([name, { alias }]) => (alias ? [[name, alias]] : []))),
    configuration: { ...PARSER_CONFIGURATION, 'camel-case-expansion': false, 'strip-aliased': true },
  });
  Reflect.deleteProperty(parsed, END_OF_LIST);
  if (!Object.keys(parsed).every((name) => Object.hasOwn(command.options, name))) return undefined;
  if (!options.every(([name, spec]) => isAcceptable(name, spec, parsed))) return undefined;
  for (const [name, { array, optional }] of Object.entries(command.positionals)) {
    if (rest.length === 0 && !optional) return undefined;
    parsed[name] = array ? rest.splice(0) : rest.shift();
  }
  return rest.length === 0 ? parsed : undefined;
}
