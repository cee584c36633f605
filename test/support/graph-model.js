// Seeded libraries, and the dictionary that the package format asks for, worked out in the plainest way.
import { tinyModule } from './tiny-bitcode.js';

/** Returns a function that gives whole numbers below its argument. */
function randomSource(seed) {
  let state = seed;
  return (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
}

/** Names that a header, a report or a lookup could get wrong, with one character for each byte. */
export const ODD_NAMES = [
  ...['quo"te', "apo'strophe", 'end*/comment', 'back\\slash', 'last\\', 'line\nbreak', '\x01mangled', '\x017'],
  ...['tri??/graph', '%s%n', 'a b,c', 'caf\xc3\xa9', 'not\xff\xfeutf8', '__proto__', 'long'.repeat(1500)],
];

/** A main module and two size modules that call one another, with cycles, variables and externals. */
export function randomLibrary(seed, extraNames = []) {
  const random = randomSource(seed);
  const series = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
  const mains = [...series('f', 1 + random(60)), ...extraNames];
  const sized = series('sized', random(8));
  const sizeNames = { 32: [...sized, ...series('narrow', random(3))], 64: [...series('wide', random(3)), ...sized] };
  const callees = [...mains, ...sizeNames[32], ...sizeNames[64], 'external'];
  const some = (names, most) => Array.from({ length: random(most + 1) }, () => names[random(names.length)]);
  const variables = series('v', 1 + random(4));
  const fanOut = 1 + random(3);
  const define = (usable) => (name) => ({ name, calls: some(callees, fanOut), uses: some(usable, 1) });
  return {
    main: [...variables.map((name) => ({ name, holds: name })), ...mains.map(define([...variables, ...mains]))],
    32: sizeNames[32].map(define(mains)),
    64: sizeNames[64].map(define(mains)),
  };
}

/** The arguments of `pack` for such a library. */
export function packArguments(library, options) {
  const sizes = { size32: tinyModule(library[32]), size64: tinyModule(library[64]) };
  return [tinyModule(library.main), { ...sizes, strategy: 'sequential', ...options }];
}

/** By pointer width: the entry section, and each builtin's list, under `sequential`. */
export function modelOf(library, sectionSize) {
  const functions = library.main.filter(({ holds }) => holds === undefined);
  const sectionsFor = (globals) => Math.max(1, Math.ceil(globals.length / sectionSize));
  const homesOf = (globals, first) => globals.map(({ name }, at) => [name, first + Math.floor(at / sectionSize)]);
  const entries = { 32: sectionsFor(functions), 64: sectionsFor(functions) + sectionsFor(library[32]) };
  const viewOf = (width) => {
    const builtins = new Map([...functions, ...library[width]].map((global) => [global.name, global]));
    const homes = new Map([...homesOf(functions, 0), ...homesOf(library[width], entries[width])]);
    for (const { name } of library.main.filter(({ holds }) => holds !== undefined)) {
      homes.set(name, homes.get(functions.find(({ uses }) => uses.includes(name))?.name));
    }
    const listOf = (root) => {
      const reached = new Set([root]);
      for (const name of reached) {
        const { calls = [], uses = [] } = builtins.get(name) ?? {};
        for (const next of [...calls, ...uses]) if (homes.has(next)) reached.add(next);
      }
      const sections = Array.from(reached, (name) => homes.get(name)).sort((a, b) => a - b);
      return [...new Set([homes.get(root), ...sections])];
    };
    return { entry: entries[width], lists: new Map(Array.from(builtins.keys(), (name) => [name, listOf(name)])) };
  };
  return { 32: viewOf(32), 64: viewOf(64) };
}
