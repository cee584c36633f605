import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpus } from './llvm.js';

/** Puts the manual's batch config into a folder, beside the corpus. `jobCount` is what it takes to pack all of that. */
export function layOutCorpus(folder) {
  const [, text] = /```json\n([^`]*)```/.exec(readFileSync(new URL('../../docs/batch.md', import.meta.url), 'utf8'));
  const config = join(folder, 'builtins.json');
  writeFileSync(config, text);
  const parts = readdirSync(corpus()).filter((name) => /^(igc|rocm|libclc-\d+)$/.test(name));
  for (const part of parts) symlinkSync(corpus(part), join(folder, part));
  // Two jobs take three files each.
  const jobCount = parts.flatMap((part) => readdirSync(corpus(part))).length - 4;
  return { config, lines: text.trim().split('\n').length, jobCount };
}
