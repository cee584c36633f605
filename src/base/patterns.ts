import { types } from 'node:util';
import { usageError } from './diagnostics.js';

/** `*` is any text and `?` one character. A name is no path, so `/` and `.` are not special. */
export function globExpression(glob: string): RegExp {
  const source = glob.replace(/[^\w*?]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const [first, ...rest] = source.replaceAll('?', '.').split(/\*+/);
  const last = rest.pop();
  // The earliest match of each part is as good as any, so a lookahead commits to it and nothing backtracks.
  const middle = rest.map((part, at) => `(?=(?<p${at}>.*?${part}))\\k<p${at}>`).join('');
  return new RegExp(`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`, 's');
}

export function regularExpression(source: string | RegExp): RegExp {
  if (typeof source !== 'string' && !types.isRegExp(source)) throw usageError('a pattern must be a string or a RegExp');
  try {
    return new RegExp(source, typeof source === 'string' ? '' : source.flags.replace(/[gy]/g, ''));
  } catch (error) {
    throw usageError((error as SyntaxError).message);
  }
}
