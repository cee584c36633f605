// The map of a package, as one page.
import { markup, pageOf } from '../../base/markup.js';
import { printable } from '../../base/names.js';
import { formatBytes } from '../../base/sizes.js';
import { type PointerSize, viewOf } from '../../base/target.js';
import type { OpenLibrary } from '../../core/open-library.js';
import { sectionIds, sectionSize } from '../../formats/contents.js';
import { familiesOf } from '../families.js';
import { type Demand, needsOf } from '../needs.js';
import { KIND_NAMES, LINKAGE_NAMES } from '../symbols.js';
import { SCRIPT } from './built.js';
import type { MapData } from './data.js';

export interface MappedProgram extends Demand {
  readonly name: string;
}

const STYLE = `
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; padding: 12px 16px; height: 100vh; min-height: 520px; display: flex; flex-direction: column; gap: 8px; font: 14px/1.4 Helvetica, Arial, sans-serif; color: #1f2328; background: #fff }
h1, h2, h3, p { margin: 0; overflow-wrap: anywhere }
h1 { font-size: 19px }
h2 { font-size: 15px }
h3 { margin-top: 12px; font-size: 13px }
header, form, nav, #legend { display: flex; flex-wrap: wrap; align-items: baseline; gap: 6px 16px }
nav { gap: 6px; overflow-wrap: anywhere }
.note { color: #59636e; font-size: 13px }
input, select, button { font: inherit; color: inherit }
input[type=search], select { padding: 5px 8px; border: 1px solid #c5ccd3; border-radius: 5px; background: #fff; max-width: 260px }
input[type=search] { flex: 1 1 220px; max-width: 400px }
button { padding: 0; border: 0; background: none; color: #0b62a4; text-align: left; cursor: pointer }
:focus-visible { outline: 2px solid #0b62a4; outline-offset: 1px }
main { flex: 1; min-height: 0; display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr) 330px; gap: 16px }
section { display: flex; flex-direction: column; gap: 6px }
#frame { position: relative; flex: 1; min-height: 0 }
canvas { position: absolute; width: 100%; height: 100%; cursor: pointer }
#cursor { position: absolute; pointer-events: none; box-shadow: 0 0 0 2px #1f2328 }
#status { min-height: 1.4em; overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
#legend { font-size: 13px }
#legend i { display: inline-block; width: 11px; height: 11px; margin-right: 5px; border-radius: 2px }
aside { overflow-y: auto; padding: 4px }
aside > button { margin-bottom: 8px }
ul { margin: 4px 0; padding: 0; list-style: none }
li button { display: flex; justify-content: space-between; gap: 10px; width: 100%; padding: 3px 6px; border-left: 4px solid transparent; border-bottom: 1px solid #eef0f2; color: inherit; font-size: 13px; overflow-wrap: anywhere }
li button:hover { background: #f2f6fa }
li .note { white-space: nowrap; font-variant-numeric: tabular-nums }
code { font-size: 12px }
@media (max-width: 760px) {
  body { height: auto; padding: 10px 12px }
  main { display: block }
  input[type=search] { flex-basis: 100%; max-width: none }
  #frame { flex: none; height: 480px }
  #status { min-height: 2.8em; white-space: normal; overflow-wrap: anywhere }
  aside { margin-top: 10px }
  li button { padding: 7px 6px }
}
`;

function dataOf(library: OpenLibrary, programs: readonly MappedProgram[], pointerSize: PointerSize): MapData {
  const { catalog, contents } = library;
  const view = viewOf(pointerSize);
  const bySymbol = <T>(valueOf: (symbol: number) => T, outsideView: T) =>
    Array.from({ length: catalog.count }, (_, symbol) => (catalog.has(symbol, view) ? valueOf(symbol) : outsideView));
  const families = familiesOf(catalog);
  const places = new Map<string, number>();
  const natures = bySymbol((symbol) => {
    const linkage = catalog.isDefined(symbol) ? LINKAGE_NAMES[catalog.linkage(symbol)] : 'undefined';
    const nature = `${linkage} ${KIND_NAMES[catalog.kind(symbol)]}`;
    return places.get(nature) ?? places.set(nature, places.size).size - 1;
  }, 0);
  return {
    names: bySymbol((symbol) => printable(catalog.name(symbol)), ''),
    bytes: bySymbol((symbol) => catalog.bytes(symbol), 0),
    references: bySymbol((symbol) => [...catalog.referencesIn(symbol, view)], []),
    families: [...families.places],
    familyNames: families.names.map(printable),
    natures,
    natureNames: [...places.keys()],
    sections: sectionIds(contents)
      .filter((id) => catalog.viewsOf(id) & view)
      .map((id) => ({
        id,
        bytes: sectionSize(contents, id),
        definitions: [...catalog.definitionsIn(id)].filter((symbol) => catalog.has(symbol, view)),
      })),
    programs: programs.map((program) => {
      const { found, sections } = needsOf(catalog, program, view);
      return { name: printable(program.name), needed: [...found], sections };
    }),
  };
}

export function renderMap(library: OpenLibrary, programs: readonly MappedProgram[], pointerSize: PointerSize): string {
  const { contents, facts } = library;
  const name = library.name.replace(/^.*[\\/]/, '');
  const summary = [
    formatBytes(contents.file.size),
    facts.targets[pointerSize].triple,
    `${pointerSize}-bit view`,
    facts.strategy && `split by ${facts.strategy}`,
  ];
  const body = markup`<header><h1>${name}</h1><p class="note">${summary.filter(Boolean).join(' · ')}</p></header>
<noscript>The map is drawn by a script.</noscript>
<form>
<input id="search" type="search" placeholder="Search names: sin, half vector, __ocml_*" aria-label="Search names" spellcheck="false" autocomplete="off">
<label>Group by <select id="grouping"><option value="family">family</option><option value="section">section</option></select></label>
<label hidden>Program <select id="program"></select></label>
</form>
<main>
<section>
<nav id="path" aria-label="Zoom"></nav>
<div id="frame"><canvas id="map" tabindex="0" role="application" aria-label="Map. Arrow keys move, Enter opens, and Escape goes back."></canvas><div id="cursor" hidden></div></div>
<p id="status" class="note" aria-live="polite"></p>
<p id="legend"></p>
</section>
<aside id="panel"></aside>
</main>
`;
  const data = dataOf(library, programs, pointerSize);
  return pageOf({ title: `bifpack map: ${name}`, style: STYLE, body, script: SCRIPT, data });
}
