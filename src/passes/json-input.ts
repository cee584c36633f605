import { type BifpackError, fileError, usageError, type DiagnosticCode } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import { jsonOf } from '../base/json.js';
import { textOf } from '../base/text.js';

export type JsonObject = Readonly<Record<string, unknown>>;

/** Makes the error for a fault in some settings: bad input if they come from a file, and otherwise wrong usage. */
export type Complain = (cause: string) => BifpackError;

/** A Map or a Set is none: it has no properties, and would pass for an empty one. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value);
}

/** Takes an option that is an object, or the `ByteSource` of a JSON file that holds one. */
export function objectOf(given: unknown, option: string, code: DiagnosticCode): [JsonObject, Complain] {
  if (!isObject(given)) throw usageError(`the option "${option}" must be an object or a JSON file`);
  if (typeof given.readInto !== 'function') return [given, (cause) => usageError(`${option}: ${cause}`)];
  const file = given as unknown as ByteSource;
  const complain: Complain = (cause) => fileError(code, file.name, cause);
  const parsed = jsonOf({ name: file.name, text: textOf(file) }, code);
  if (!isObject(parsed)) throw complain('the JSON must be an object');
  return [parsed, complain];
}
