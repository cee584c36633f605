// What a linked module must have in common with llvm-link's: all but struct names, the suffixes of local names, the
// order of globals, and what the compile units list.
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
function unitDifferences(ours, theirs) {
  const left = [...theirs.units];
  const isPartOf = (part, whole = []) => {
    let at = 0;
    return part.every((entry) => (at = whole.indexOf(entry, at) + 1) > 0);
  };
  return ours.units.flatMap(({ text, lists }) => {
    const fits = (unit) => Object.entries(lists).every(([name, entries]) => isPartOf(entries, unit.lists[name]));
    const at = left.findIndex((unit) => unit.text === text && fits(unit));
    left.splice(at, at < 0 ? 0 : 1);
    return at < 0 ? [`ours only: unit ${text}, listing ${JSON.stringify(lists).slice(0, 400)}`] : [];
  });
}

function without(facts, others) {
  const left = new Map();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return facts.filter((fact) => left.set(fact, (left.get(fact) ?? 0) - 1).get(fact) < 0);
}

/** Throws if LLVM has anything to say about either module. */
export function linkDifferences(bytes, reference, llvm) {
  // With every value named, only structs have numbers.
  const [ours, theirs] = [bytes, reference].map((module) => printModule(module, llvm, [], 'instnamer,verify'));
  const [own, other] = [ours, theirs].map((module) => [...factsOf(module), ...distinctNodes(module)]);
  return [
    ...without(other, own).map((fact) => `llvm-link only: ${fact}`),
    ...without(own, other).map((fact) => `ours only: ${fact}`),
    ...unitDifferences(ours, theirs),
  ];
}
