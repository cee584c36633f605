import { BifpackError, usageError } from '../base/diagnostics.js';
import { listOf } from '../base/options.js';
import { plainInput } from '../files/input.js';
import { workingFolder } from '../files/locate.js';
import { isModulePath } from '../options/table.js';
import { mapArguments, type PackageMark, type Request, type SharedPackage } from './messages.js';

/** A task and a copy of its arguments. */
export interface Call<Result = unknown> extends Omit<Request, 'gate' | 'reports'> {
  /** Only for its type. */
  readonly result?: Result;
  /** The large buffers among the arguments, which are moved to the worker rather than copied again. */
  readonly moved: readonly ArrayBuffer[];
  /** Node never loads a module again, and a module can leave timers behind. So its worker gets no other call. */
  readonly runsUsersCode: boolean;
}

/** What is behind each package of `openPackageAsync` that is open; null once it is closed. */
export const SHARED_PACKAGES = new WeakMap<object, SharedPackage | null>();

const BYTES_WORTH_MOVING = 1 << 16;

/** One `structuredClone` or `serialize` of the whole would stall the caller of hundreds of links at once. */
export function copyCall(name: string, ...given: unknown[]): Call<never> {
  const packages: SharedPackage[] = [];
  const moved: ArrayBuffer[] = [];
  let runsUsersCode = false;
  const replace = (value: object) => {
    const { strategy, name: file } = value as { strategy?: unknown; name?: string };
    runsUsersCode ||= listOf(strategy).some(isModulePath);
    const shared = SHARED_PACKAGES.get(value);
    if (shared === null) throw new BifpackError('closed', `${file} has been closed`, { file });
    if (shared) return { 'shared package': packages.push(shared) - 1 } satisfies PackageMark;
    const plain = plainInput(value);
    return plain === value ? value : mapArguments(plain, (part) => part, copy);
  };
  const copy = (value: unknown) => {
    if (value instanceof Uint8Array) {
      const bytes = new Uint8Array(value);
      if (bytes.length >= BYTES_WORTH_MOVING) moved.push(bytes.buffer);
      return bytes;
    }
    try {
      return ['object', 'function', 'symbol'].includes(typeof value) ? structuredClone(value) : value;
    } catch {
      throw usageError('a worker cannot take a function or an open package; give its path, or use openPackageAsync');
    }
  };
  const values = mapArguments(given, replace, copy);
  return { name, values, cwd: workingFolder(), moved, packages, runsUsersCode };
}
