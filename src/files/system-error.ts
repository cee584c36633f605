import { getSystemErrorMap } from 'node:util';
import { fileError } from '../base/diagnostics.js';

/** Runs file operations, and reports a refusal by the system as a diagnostic about `path`. */
export function withFile<T>(action: 'read' | 'write', path: string, work: () => T): T {
  if (path.includes('\0')) throw fileError('usage', path, 'a path cannot hold a zero byte');
  try {
    return work();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    const cause = getSystemErrorMap().get(errno)?.[1] ?? (error as Error).message;
    throw fileError(`cannot-${action}`, path, `cannot ${action} it: ${cause}`);
  }
}
