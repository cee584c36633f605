// Templates in which every string is text. Symbol and file names come from the input, and must never become markup.
import { printable } from './names.js';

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

/** What the build makes of a page's code. */
export interface PageScript {
  readonly source: string;
  /** As a content security policy names it. */
  readonly digest: string;
}

interface Page {
  readonly title: string;
  readonly style: string;
  readonly body: Markup;
  readonly script: PageScript;
  /** The script finds it as JSON in the element `#data`. */
  readonly data: unknown;
}

/** One file that may load nothing, and run no script but its own. */
export function pageOf({ title, style, body, script, data }: Page): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src '${script.digest}'">
<title>${title}</title>
<style>${new Markup(style)}</style>
</head>
<body>
${body}<script id="data" type="application/json">${new Markup(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>
<script>${new Markup(script.source)}</script>
</body>
</html>
`.source;
}
