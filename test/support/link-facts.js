// What a linked module must have in common with llvm-link's: all but struct names, the suffixes of local names, the
// order of globals, and the differences that `forgive` is told of.
import { printModule } from './printed-module.js';

const TYPE = /%("[^"]*"|[-\w$.]+)/g;
const SUFFIX = /([@%]"?[-\w$.]+?)(\.\d+)+\b/g;

function spellStructs(text, types, depth = 3) {
  return text.replace(TYPE, (match, name) => {
    if (!types.has(name)) return match;
    return depth > 0 ? spellStructs(types.get(name), types, depth - 1) : '...';
  });
}

function factsOf({ text, definitions, declarations, lists, types }) {
  const describe = (global) => {
    const locality = / dso_local /.test(global.text.split('\n', 1)[0]) ? ' dso_local' : '';
    return `${global.linkage}${locality} ${spellStructs(global.canonical, types).replace(SUFFIX, '$1')}`;
  };
  const used = new Set(definitions.flatMap(({ canonical }) => canonical.match(/@("[^"]*"|[-\w$.]+)/g)));
  return [
    ...definitions.map(describe),
    ...declarations.filter(({ name }) => used.has(`@${name}`)).map(describe),
    ...(text.match(/^(module asm|target triple|target datalayout) .*|^\$.* = comdat .*/gm) ?? []),
    ...(lists['llvm.module.flags'] ?? []).map((flag) => `flag ${flag}`),
  ];
}

/** How many distinct nodes of each kind the definitions reach. Two that should be one print alike, but count twice. */
function distinctNodes({ text, definitions }) {
  const nodes = new Map(Array.from(text.matchAll(/^(!\d+) = (.*)$/gm), ([, id, node]) => [id, node]));
  const references = (part) => part.replace(/"[^"]*"/g, '').match(/!\d+/g) ?? [];
  const reached = new Set(definitions.flatMap((global) => references(global.text)));
  const counts = {};
  for (const id of reached) {
    const node = nodes.get(id);
    const kind = /^distinct (!\w*)/.exec(node)?.[1];
    if (kind) counts[kind] = (counts[kind] ?? 0) + 1;
    if (kind !== '!DICompileUnit') for (const next of references(node)) reached.add(next);
  }
  return Object.entries(counts).map(([kind, count]) => `${count} times distinct ${kind}`);
}

/** Each of our units is one of LLVM's, and lists what that does, in its order, if perhaps less. */
function unitDifferences(ours, theirs, forgive) {
  const left = [...theirs.units];
  if (ours.units.length < left.length) forgive('a compile unit that nothing uses is left out');
  const isPartOf = (part, whole = []) => {
    let at = 0;
    return part.every((entry) => (at = whole.indexOf(entry, at) + 1) > 0);
  };
  return ours.units.flatMap(({ text, lists }) => {
    const fits = (unit) => Object.entries(lists).every(([name, entries]) => isPartOf(entries, unit.lists[name]));
    const at = left.findIndex((unit) => unit.text === text && fits(unit));
    const [found] = left.splice(at, at < 0 ? 0 : 1);
    if (found && JSON.stringify(found.lists) !== JSON.stringify(lists)) forgive('a compile unit lists less');
    return at < 0 ? [`ours only: unit ${text}, listing ${JSON.stringify(lists).slice(0, 400)}`] : [];
  });
}

function without(facts, others) {
  const left = new Map();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return facts.filter((fact) => left.set(fact, (left.get(fact) ?? 0) - 1).get(fact) < 0);
}

/** The entries of named metadata, each node once. */
function entriesOf({ text, lists }) {
  const entries = [];
  let repeats = 0;
  for (const [, name, listed] of text.matchAll(/^!([a-z][-\w.]*) = !\{(.*)\}$/gim)) {
    if (['llvm.module.flags', 'llvm.dbg.cu', 'bifpack.linked'].includes(name)) continue;
    const ids = listed.match(/!\d+/g) ?? [];
    const firsts = lists[name].filter((_, at) => ids.indexOf(ids[at]) === at);
    entries.push(...firsts.map((node) => `!${name} ${node.replace(SUFFIX, '$1')}`));
    repeats += ids.length - firsts.length;
  }
  return { entries, repeats };
}

function entryDifferences(ours, theirs, forgive) {
  const [own, other] = [ours, theirs].map(entriesOf);
  const missing = without(other.entries, own.entries);
  // llvm-link keeps an entry whose global it does not import, with a null in the global's place.
  const needed = missing.filter((entry) => !/\bnull\b/.test(entry));
  if (needed.length < missing.length) forgive('named metadata leaves out an entry of a global that is not imported');
  if (own.repeats < other.repeats) forgive('named metadata has no repeats');
  return [
    ...needed.map((entry) => `llvm-link only: ${entry}`),
    ...without(own.entries, other.entries).map((entry) => `ours only: ${entry}`),
  ];
}

/** Throws if LLVM has anything to say about either module. */
export function linkDifferences(bytes, reference, llvm, forgive = () => {}) {
  // With every value named, only structs have numbers.
  const [ours, theirs] = [bytes, reference].map((module) => printModule(module, llvm, [], 'instnamer,verify'));
  const [own, other] = [ours, theirs].map((module) => [...factsOf(module), ...distinctNodes(module)]);
  return [
    ...without(other, own).map((fact) => `llvm-link only: ${fact}`),
    ...without(own, other).map((fact) => `ours only: ${fact}`),
    ...entryDifferences(ours, theirs, forgive),
    ...unitDifferences(ours, theirs, forgive),
  ];
}
