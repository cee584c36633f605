// For the scripts of the pages, which run in a browser. Nothing here parses markup, so names stay text.
type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export const byId = <Found = HTMLElement>(id: string) => document.getElementById(id) as Found;

/** What `pageOf` was given. */
export const pageData = (): unknown => JSON.parse(byId('data').textContent);

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
