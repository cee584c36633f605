// The cases that both linkers must get right, and the judge of one. test/fixtures/link/cases.ll describes their form.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { link, pack } from '../../dist/index.js';
import { fixturePath } from './fixtures.js';
import { linkDifferences } from './link-facts.js';
import { forLinker, linkIn } from './llvm-link.js';
import { assemble, run } from './llvm.js';
import { printModule } from './printed-module.js';

const FILES = ['basics', 'cases', 'internalize', 'calls', 'resolution', 'metadata'];

/** What LLVM's linker and verifier say, by the code that we give the same refusal. */
const REFUSALS = {
  'comdat-conflict': /Linking COMDATs/,
  'appending-mismatch': /appending/i,
  'module-flag-conflict': /module flag/i,
  'call-without-location': /inlinable function call/,
};

function kindOf(message) {
  return Object.keys(REFUSALS).find((code) => REFUSALS[code].test(message));
}

function parseCase(text) {
  const [head, ...parts] = text.split(/^;--- (?=\d)/m);
  const said = (word) => Array.from(head.matchAll(new RegExp(`^;;; ${word}\\b ?(.*)`, 'gm')), ([, rest]) => rest);
  const modules = parts.map((part) => ({
    release: parseFloat(part),
    isLater: /^\S+ later\n/.test(part),
    text: part.slice(part.indexOf('\n')),
  }));
  return {
    name: head.split('\n', 1)[0],
    modules,
    options: { internalize: said('internalize').length > 0 },
    refuses: said('refuses')[0],
    has: said('has'),
    lacks: said('lacks'),
  };
}

export function linkCases() {
  return FILES.flatMap((name) =>
    readFileSync(fixturePath(`link/${name}.ll`), 'utf8')
      .split(/^;=== /m)
      .slice(1)
      .map(parseCase),
  );
}

function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'bifpack-case-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Assembles the case, and asks llvm-link, by default the newest release's. `expected` is undefined if that refuses. */
export function prepareCase(
  { modules, options = {}, refuses, has = [], lacks = [] },
  llvm = Math.max(...modules.map(({ release }) => release)),
) {
  const assembled = (isWanted) =>
    modules.filter(({ isLater = false }) => isLater === isWanted).map(({ release, text }) => assemble(text, release));
  const [kernel, ...libraries] = assembled(false);
  const prepared = { kernel, libraries, later: assembled(true), options, refuses, has, lacks, llvm };
  if (refuses || has.length + lacks.length > 0) return prepared;
  const flags = options.internalize ? ['--internalize'] : [];
  const program = forLinker(kernel, modules[0].release, llvm);
  try {
    return { ...prepared, expected: inFolder((folder) => linkIn(folder, program, libraries, llvm, flags)) };
  } catch (error) {
    if (error.stderr === undefined) throw error;
    return { ...prepared, refusal: error.stderr };
  }
}

/** The first link's result, after a pass has added to it. */
function joined(linked, added, llvm) {
  return inFolder((folder) => {
    writeFileSync(join(folder, 'added.bc'), added);
    const { stdout } = run('llvm-link', llvm, ['-', 'added.bc', '-o', '-'], { input: linked, cwd: folder });
    return Buffer.from(stdout, 'latin1');
  });
}

function judgeRefusal({ refuses, refusal }, { code, message }) {
  const wanted = refuses ?? (refusal && kindOf(refusal));
  if (wanted && (wanted === code || wanted === kindOf(message))) return [];
  return [`refused as ${code}: ${message}${refusal ? `, but llvm-link says: ${refusal}` : ''}`];
}

function judgeText({ has, lacks, llvm }, bitcode) {
  const { text } = printModule(bitcode, llvm);
  const finds = (pattern) => new RegExp(pattern, 'm').test(text);
  const faults = [
    ...has.filter((pattern) => !finds(pattern)).map((pattern) => `lacks ${pattern}`),
    ...lacks.filter(finds).map((pattern) => `has ${pattern}`),
  ];
  return faults.length > 0 ? [...faults, text] : [];
}

/**
 * How a linker's answer differs from what the case expects.
 * @param linker takes the kernel's bitcode, and returns the result's or throws an error with a `code` to refuse
 * @param forgive hears of each documented difference from llvm-link that is let pass
 */
export function judgeCase(prepared, linker, forgive) {
  const { expected, refusal, refuses, llvm } = prepared;
  let bitcode;
  try {
    bitcode = linker(prepared.kernel);
    for (const added of prepared.later) bitcode = linker(joined(bitcode, added, llvm));
  } catch (error) {
    if (error.code === undefined || error.code === 'internal') throw error;
    return judgeRefusal(prepared, error);
  }
  if (refuses) return [`linked, but must be refused as ${refuses}`];
  if (refusal !== undefined) return [`linked, but llvm-link says: ${refusal}`];
  try {
    return expected ? linkDifferences(bitcode, expected, llvm, forgive) : judgeText(prepared, bitcode);
  } catch (error) {
    return [error.message];
  }
}

/** A linker for `judgeCase`: the core, with the libraries as they are, or packed under `split`. */
export function coreLinker({ libraries, options }, split) {
  return (kernel) =>
    link(kernel, {
      ...options,
      libraries: libraries.map((library) => (split ? pack(library, split).package : library)),
    }).bitcode;
}
