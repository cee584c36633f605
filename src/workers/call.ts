import { BifpackError, usageError } from '../base/diagnostics.js';
import { plainInput } from '../files/input.js';
import { isModulePath } from '../jobs/pack-job.js';
import { mapArguments, type PackageMark, type SharedPackage } from './messages.js';
import type { ArgumentsOf, TaskName } from './tasks.js';

/** A task and a copy of its arguments. */
export interface Call<Name extends TaskName> {
  readonly name: Name;
  readonly serialized: Uint8Array;
  readonly packages: readonly SharedPackage[];
  /** Node never loads a module again, and a module can leave timers behind. So its worker gets no other call. */
  readonly runsUsersCode: boolean;
}

/** What is behind each package of `openPackageAsync` that is open; null once it is closed. */
export const SHARED_PACKAGES = new WeakMap<object, SharedPackage | null>();

export function callOf<Name extends TaskName>(name: Name, ...values: ArgumentsOf<Name>): Call<Name> {
  const packages: SharedPackage[] = [];
  let runsUsersCode = false;
  const portable = mapArguments(values, (value) => {
    const { strategy, name: file } = value as { strategy?: unknown; name?: string };
    runsUsersCode ||= name !== 'staleness' && [strategy].flat().some(isModulePath);
    const shared = SHARED_PACKAGES.get(value as object);
    if (shared === null) throw new BifpackError('closed', `${file} has been closed`, { file });
    return shared ? ({ 'shared package': packages.push(shared) - 1 } satisfies PackageMark) : plainInput(value);
  });
  try {
    return { name, serialized: process.getBuiltinModule('node:v8').serialize(portable), packages, runsUsersCode };
  } catch (error) {
    if (!/could not be cloned/.test((error as Error).message)) throw error;
    throw usageError(
      'a function or an open package cannot be sent to a worker; give its path instead, or use openPackageAsync',
    );
  }
}
