const NUMBERS_PER_LINE = 32;

export function rows(items: ArrayLike<number | string>, perLine = NUMBERS_PER_LINE): string {
  const all = Array.from(items);
  const lines: string[] = [];
  for (let at = 0; at < all.length; at += perLine) lines.push(all.slice(at, at + perLine).join(','));
  return `{\n${lines.join(',\n')}\n}`;
}
