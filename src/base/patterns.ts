import { usageError } from './diagnostics.js';

/** `*` is any text and `?` one character. A name is no path, so `/` and `.` are not special. */
export function globExpression(glob: string): RegExp {
  const source = glob.replace(/[^\w*?]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return new RegExp(`^${source.replace(/\*+/g, '.*').replaceAll('?', '.')}$`, 's');
}

export function regularExpression(source: string | RegExp): RegExp {
  try {
    return new RegExp(source, typeof source === 'string' ? '' : source.flags.replace(/[gy]/g, ''));
  } catch (error) {
    throw usageError((error as SyntaxError).message);
  }
}
