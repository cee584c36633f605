// Templates in which every string is text. Symbol and file names come from the input, and must never become markup.
import { printable } from '../../base/names.js';

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'string') return printable(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  // Numbers are coordinates and counts, for which more digits only lengthen the file.
  if (typeof content === 'number') return String(Number(content.toFixed(1)));
  return content ? content.map(sourceOf).join('') : '';
}

export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, at) => part + sourceOf(values[at])).join(''));
}
