const NUMBERS_PER_LINE = 32;

export function rows(items: ArrayLike<number | string>, perLine = NUMBERS_PER_LINE): string {
  const all = Array.from(items);
  const lines: string[] = [];
  for (let at = 0; at < all.length; at += perLine) lines.push(all.slice(at, at + perLine).join(','));
  return `{\n${lines.join(',\n')}\n}`;
}

/** An array of the narrowest unsigned type that holds the numbers. C has no empty array, so that gets a 0. */
export function unsignedArray(name: string, numbers: readonly number[] | Int32Array): string {
  let highest = 0;
  for (let at = 0; at < numbers.length; at++) highest = Math.max(highest, numbers[at]);
  const bits = highest < 2 ** 8 ? 8 : highest < 2 ** 16 ? 16 : 32;
  return `static const uint${bits}_t ${name}[] = ${rows(numbers.length > 0 ? numbers : [0])};`;
}

/** Takes one character for each byte. An octal escape always has three digits, and `?` could start a trigraph. */
export function stringLiteral(bytes: string): string {
  return `"${bytes.replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}
