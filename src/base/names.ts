// A symbol's name is any bytes. As a string it is their UTF-8, or, where they are not UTF-8, each byte above 127 is the
// lone surrogate U+DC00 plus the byte. That survives JSON, and no two names become one string.
import { isUtf8 } from 'node:buffer';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /[\udc80-\udcff]/u;

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 128 ? byte : ESCAPE_BASE + byte)).join('');
}

export function encodeName(name: string): Buffer {
  // Latin-1 keeps the low byte of each code unit.
  return Buffer.from(name, ESCAPED_BYTE.test(name) ? 'latin1' : 'utf8');
}

/** One line that a terminal shows as it is. Other bytes are written as LLVM writes them, `\0A`. */
export function printable(text: string): string {
  // Compiling the Unicode classes takes milliseconds, and few names need them.
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(/[\p{Cc}\p{Cs}\p{Cf}\u2028\u2029]/gu, (character) =>
    encodeName(character).toString('hex').toUpperCase().replace(/../g, '\\$&'),
  );
}

/** LLVM keeps these names for its intrinsics and its lists. */
export const isReserved = (name: string) => name.startsWith('llvm.');

const MOST_NAMED = 10;

/** The start of a list, for a message. */
export function someOf(names: readonly string[], separator = ', ', most = MOST_NAMED): string {
  const shown = names.slice(0, most).map(printable).join(separator);
  return names.length > most ? `${shown} and ${(names.length - most).toLocaleString('en')} more` : shown;
}
