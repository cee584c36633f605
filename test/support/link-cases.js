// The cases that both linkers must get right, and the judge of one. A case is a kernel and its libraries, as
// `{ name, modules: [{ release, text }] }`.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { link, pack } from '../../dist/index.js';
import { fixturePath } from './fixtures.js';
import { linkDifferences } from './link-facts.js';
import { forLinker, linkIn } from './llvm-link.js';
import { assemble } from './llvm.js';

/** `;=== NAME` starts a case, and `;--- RELEASE` one of its modules. */
export function linkCases() {
  const files = ['basics', 'cases'].map((name) => fixturePath(`link/${name}.ll`));
  return files.flatMap((file) =>
    readFileSync(file, 'utf8')
      .split(/^;=== /m)
      .slice(1)
      .map((text) => {
        const [head, ...parts] = text.split(/^;--- (?=\d)/m);
        const modules = parts.map((part) => ({ release: parseFloat(part), text: part.slice(part.indexOf('\n')) }));
        return { name: head.split('\n', 1)[0], modules };
      }),
  );
}

/** Assembles the case, and asks llvm-link, by default the newest release's. `expected` is undefined if that refuses. */
export function prepareCase({ modules }, llvm = Math.max(...modules.map(({ release }) => release))) {
  const [kernel, ...libraries] = modules.map(({ release, text }) => assemble(text, release));
  const folder = mkdtempSync(join(tmpdir(), 'bifpack-case-'));
  try {
    return {
      kernel,
      libraries,
      llvm,
      expected: linkIn(folder, forLinker(kernel, modules[0].release, llvm), libraries, llvm),
    };
  } catch (error) {
    if (error.stderr === undefined) throw error;
    return { kernel, libraries, llvm, refusal: error.stderr };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** How a linker's answer differs from llvm-link's. It returns bitcode, or throws an error with a `code` to refuse. */
export function judgeCase({ expected, refusal, llvm }, linker) {
  let bitcode;
  try {
    bitcode = linker();
  } catch (error) {
    if (error.code === undefined || error.code === 'internal') throw error;
    return expected ? [`refused: ${error.message}`] : [];
  }
  if (!expected) return [`linked, but llvm-link says: ${refusal}`];
  try {
    return linkDifferences(bitcode, expected, llvm);
  } catch (error) {
    return [error.message];
  }
}

/** Links in the core, from the libraries as they are, or packed under `split`. */
export function linkInCore({ kernel, libraries }, split) {
  return link(kernel, { libraries: libraries.map((library) => (split ? pack(library, split).package : library)) })
    .bitcode;
}
