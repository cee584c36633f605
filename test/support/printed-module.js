// What LLVM prints for a module, in a form that no split may change. One process for each module, so hundreds are cheap.
import { run } from './llvm.js';

const GLOBAL = /@("[^"]*"|[-\w$.]+)/g;
const COMDAT = /\$("[^"]*"|[-\w$.]+)/g;
const ENTITY = /^(?:define .*\n(?:[^}\n].*\n|\n)*}|declare .*|@.*)$/gm;
const LINKAGE =
  /^(define|declare|@(?:"[^"]*"|\S+) =) (private|internal|available_externally|linkonce(?:_odr)?|weak(?:_odr)?|common|appending|external|extern_weak)\b/;
const MARK = /,? !igc_bif !\d+/;
// A section's copy of a compile unit lists only what the section has.
const UNIT_LISTS = /, (enums|retainedTypes|subprograms|globals|imports|macros): !(\d+)/g;
const NO_BACKEND = /^.*WARNING: failed to create target machine.*\n/m;

/** A name without what a split may change: a promotion's suffix, or an unnamed global's number. */
export function plainName(name) {
  return name.replaceAll('"', '').replace(/^\d+$|\.bif\.[A-Za-z\d]+$/, '');
}

function tableOf(text, pattern) {
  return new Map(Array.from(text.matchAll(pattern), ([, key, value]) => [key, value]));
}

/** Appends the nodes that the text reaches, numbered in the order of their first use. */
function withMetadata(text, nodes) {
  const order = new Map();
  const renumber = (part) =>
    part.replace(/"[^"]*"|!(\d+)/g, (match, id) => {
      if (id !== undefined && !order.has(id)) order.set(id, order.size);
      return id === undefined ? match : `!${order.get(id)}`;
    });
  const parts = [renumber(text)];
  for (const id of order.keys()) {
    const node = nodes.get(id);
    parts.push(renumber(node.includes('!DICompileUnit(') ? node.replace(UNIT_LISTS, '') : node));
  }
  return parts.join('\n');
}

function describeGlobal(text, { groups, nodes }) {
  const head = text.split('\n', 1)[0];
  const linkage = LINKAGE.exec(head)?.[2];
  const isLocal = linkage === 'private' || linkage === 'internal';
  const bare = text
    .replace(LINKAGE, '$1')
    // A local symbol is dso_local without saying so, and says so once it is promoted.
    .replace(/^(\S+|@.* =) dso_local /, '$1 ')
    .replace(MARK, '')
    .replace(/ +; preds = .*/g, '')
    // LLVM prints a node in an operand bundle as its address.
    .replace(/<0x\w+>/g, '<node>')
    .replace(/ #(\d+)/g, (match, id) => ` ${groups.get(id) ?? match}`);
  return {
    name: head.match(GLOBAL)[0].slice(1),
    isDefinition: !head.startsWith('declare') && !linkage?.startsWith('extern'),
    isLocal,
    isMarked: MARK.test(head),
    linkage: linkage ?? 'external',
    text,
    canonical: withMetadata(bare, nodes)
      .replace(GLOBAL, (_, name) => `@${plainName(name)}`)
      .replace(COMDAT, (_, name) => `$${plainName(name)}`),
  };
}

/** A compile unit's own fields, and the entries of its lists with all that they reach. */
function describeUnit(entry, nodes) {
  const lists = Array.from(nodes.get(entry.slice(1)).matchAll(UNIT_LISTS), ([, name, id]) => [
    name,
    (nodes.get(id).match(/!\d+/g) ?? []).map((listed) => describeNode(listed, nodes)),
  ]);
  return { text: describeNode(entry, nodes), lists: Object.fromEntries(lists) };
}

function describeNode(reference, nodes) {
  return withMetadata(reference, nodes).slice('!0\n'.length);
}

/** Verifies and prints a module with `opt`, after `flags`. Throws if LLVM has anything to say about it. */
export function printModule(bytes, version, flags = [], passes = 'verify') {
  const pass = Number(version) >= 13 ? `-passes=${passes}` : `-${passes}`;
  const { stdout: text, stderr } = run('opt', version, [...flags, pass, '-S'], { input: bytes });
  if (stderr.replace(NO_BACKEND, '')) throw new Error(`opt-${version} says: ${stderr}`);
  const tables = { groups: tableOf(text, /^attributes #(\d+) = (.*)$/gm), nodes: tableOf(text, /^!(\d+) = (.*)$/gm) };
  const globals = (text.match(ENTITY) ?? []).map((entity) => describeGlobal(entity, tables));
  const lists = Array.from(tableOf(text, /^!([a-z][-\w.]*) = !\{(.*)\}$/gim), ([name, entries]) => [
    name,
    (entries.match(/!\d+/g) ?? []).map((entry) => describeNode(entry, tables.nodes)),
  ]);
  const units = /^!llvm\.dbg\.cu = (.*)/m.exec(text)?.[1].match(/!\d+/g) ?? [];
  return {
    text,
    definitions: globals.filter((global) => global.isDefinition),
    declarations: globals.filter((global) => !global.isDefinition),
    /** Named metadata: the text of each entry, by the list's name. */
    lists: Object.fromEntries(lists),
    units: units.map((unit) => describeUnit(unit, tables.nodes)),
    /** The bodies of named struct types. */
    types: tableOf(text, /^%("[^"]*"|\S+) = type (.*)$/gm),
  };
}
