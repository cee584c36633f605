import { join } from 'node:path';
import { bifpack, scratch } from './cli.js';
import { checkPackage } from './llvm.js';

/**
 * Packs a library with the command, and has check-package hold the result against it.
 * `flags` go to both programs, and `split` only to bifpack.
 */
export function assertChecks(t, { llvm, mains, size32, size64, flags = [], split = [] }) {
  const folder = scratch(t);
  const [file, header] = [join(folder, 'out.bifbc'), join(folder, 'out.h')];
  const sizes = [...(size32 ? ['--size32', size32] : []), ...(size64 ? ['--size64', size64] : [])];
  const packed = bifpack(['pack', ...mains, ...sizes, '-o', file, '--header', header, ...flags, ...split]);
  t.equal(packed.status, 0, packed.stderr.slice(0, 200) || 'packs');
  const summary = checkPackage({ llvm, package: file, header, mains, size32, size64, flags });
  t.match(summary, / 0 faults\n$/, [...mains, ...flags, ...split].join(' '));
}

export function sequential(sectionSize = 1000) {
  return ['--strategy', 'sequential', '--section-size', String(sectionSize)];
}
