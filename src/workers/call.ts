import { usageError } from '../base/diagnostics.js';
import type { ArgumentsOf, TaskName } from './tasks.js';

/** A task and a copy of its arguments, which can be sent to a worker once. */
export interface Call<Name extends TaskName> {
  readonly name: Name;
  readonly serialized: Buffer<ArrayBuffer>;
}

export function callOf<Name extends TaskName>(name: Name, ...values: ArgumentsOf<Name>): Call<Name> {
  try {
    return { name, serialized: process.getBuiltinModule('node:v8').serialize(values) };
  } catch (error) {
    if (!/could not be cloned/.test((error as Error).message)) throw error;
    throw usageError('a function or an open package cannot be sent to a worker; give its path instead');
  }
}
