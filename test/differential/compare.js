// One generated library through pack, extract and link, held against what LLVM prints of the inputs.
import { openPackage, pack } from '../../dist/index.js';
import { exportedNames } from '../support/exported.js';
import { NEWEST_RELEASE } from '../support/llvm.js';
import { printModule } from '../support/printed-module.js';
import { randomSplit } from '../support/random-split.js';
import { Random } from '../support/random.js';
import { sectionsOf } from '../support/sections.js';
import { generate } from './generate.js';

const unquoted = ({ name }) => name.replaceAll('"', '');
/** A link tells two locals of one name apart by a number at the end. */
const unnumbered = (text) => text.replace(/(@"?[-\w$.]*?)(\.\d+)+\b/g, '$1');
const textOf = ({ linkage, canonical }) => `${linkage} ${unnumbered(canonical)}`;
/** Appending globals are joined, so only what they list can be compared. */
const definitionsOf = ({ definitions }) => definitions.filter(({ linkage }) => linkage !== 'appending');

/**
 * Hides what a link changes, as LLVM's does: it merges named structs of one shape, and a definition keeps no promise
 * about its address that its declaration did not make.
 */
function asLinked(module) {
  const spell = (text, depth) =>
    text.replace(/%("[^"]*"|[-\w$.]+)/g, (match, name) => {
      if (!module.types.has(name) || /^\d+$/.test(name)) return match;
      return depth > 0 ? spell(module.types.get(name), depth - 1) : '...';
    });
  const definitions = module.definitions.map((global) => ({
    ...global,
    canonical: spell(global.canonical, 3).replace(/^(define .*) local_unnamed_addr/, '$1'),
  }));
  return { ...module, definitions, types: [] };
}

/** How `output` fails to be a closed part of `inputs` that defines all of `wanted`. */
function differences(output, inputs, wanted) {
  const originals = inputs.flatMap(definitionsOf);
  const texts = new Set(originals.map(textOf));
  const defined = new Set(output.definitions.map(unquoted));
  const available = new Set(originals.filter(({ linkage }) => linkage !== 'available_externally').map(unquoted));
  const bodies = new Set(inputs.flatMap(({ types }) => [...types].map(String)));
  const changed = (after) => {
    const lines = textOf(after).split('\n');
    const before = originals.findLast(({ name }) => name === after.name);
    const others = before ? textOf(before).split('\n') : [];
    const at = lines.findIndex((line, at) => line !== others[at]);
    return `@${after.name} has changed:\n- ${others[at]}\n+ ${lines[at]}`;
  };
  return [
    ...definitionsOf(output)
      .filter((global) => !texts.has(textOf(global)))
      .map(changed),
    ...wanted.filter((name) => !defined.has(name)).map((name) => `@${name} is missing`),
    ...output.declarations
      .map(unquoted)
      .filter((name) => available.has(name))
      .map((name) => `@${name} is only declared`),
    ...[...output.types].filter((type) => !bodies.has(String(type))).map(([name]) => `%${name} has changed`),
  ];
}

/** Returns the case's `producer`, `release` and `flags`, how many `definitions` were compared, and the `problems`. */
export function compareWithLlvm(seed) {
  const random = new Random(seed);
  const { library, kernel, ...origin } = generate(seed, random);
  // Now and then the newest release reads what an older one wrote.
  const reader = seed % 5 === 0 ? NEWEST_RELEASE : origin.release;
  // Without the flag, opt itself merges two compile units' types of one name.
  const print = (bytes) => printModule(bytes, reader, ['-disable-debug-info-type-map']);
  const [printedLibrary, printedKernel] = [library, kernel].map(print);
  const names = exportedNames(openPackage(library));
  const some = () => [random.pick(names), ...names.filter(() => random.oneIn(4))];
  const outcome = { ...origin, library, kernel, definitions: 0, problems: [] };
  const check = (step, [output, ...inputs], wanted) => {
    outcome.definitions += output.definitions.length;
    outcome.problems.push(...differences(output, inputs, wanted).map((problem) => `${step}: ${problem}`));
  };
  try {
    const packed = pack(library, randomSplit(random)).package;
    const opened = openPackage(packed);
    outcome.problems.push(...opened.verify().problems.map(({ message }) => message));
    print(random.pick(sectionsOf(packed)));
    const [func, require] = [random.oneIn(2) ? names : some(), some()];
    check('extract', [print(opened.extract({ func }).bitcode), printedLibrary], func);
    const own = printedKernel.definitions.filter(({ isLocal }) => !isLocal).map(unquoted);
    const linked = print(opened.link(kernel, { require }).bitcode);
    check('link', [linked, printedKernel, printedLibrary].map(asLinked), [...own, ...require]);
  } catch (error) {
    outcome.problems.push(error.stack);
  }
  return outcome;
}
