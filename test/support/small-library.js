import { openPackage, pack } from '../../dist/index.js';
import { tinyModule } from './tiny-bitcode.js';

/** `sin` on two types, a chain of helpers that ends in an external, a table, and one builtin for each pointer width. */
export const MAIN = [
  { name: 'table', holds: 'table', linkage: 'internal' },
  { name: '_Z3sinf', calls: ['reduce'] },
  { name: '_Z3sinDv4_f', calls: ['_Z3sinf'] },
  { name: '_Z3cosf', calls: ['reduce', 'width'] },
  { name: 'reduce', calls: ['helper'] },
  { name: 'helper', linkage: 'internal', calls: ['__hardware'], uses: ['table'] },
];

export const SIZES = {
  size32: tinyModule([{ name: 'width', calls: ['narrow'] }, { name: 'narrow' }]),
  size64: tinyModule([{ name: 'width' }]),
};

/** At one function a section, `MAIN`'s functions are in sections 0 to 4. */
export function packSmall(globals = MAIN, options = {}) {
  return pack(tinyModule(globals), { ...SIZES, strategy: 'sequential', sectionSize: 1, ...options });
}

export function openSmall(globals, options) {
  return openPackage({ name: 'small', bytes: packSmall(globals, options).package });
}

export const namesOf = (symbols) => symbols.map(({ name }) => name);
