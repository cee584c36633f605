// One small file for each job, so that shards, kills and concurrent runs have nothing to agree on.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import { BifpackError } from '../../base/diagnostics.js';
import { BUILD_ID } from '../../built.js';
import { type Files, withFiles } from '../../files/files.js';
import { digestOfContent, type Fingerprint, fingerprintOf, stampOf } from '../../files/fingerprint.js';
import { isTextualName } from '../../files/llvm-tools.js';
import { here } from '../../files/locate.js';
import { foldedCase } from '../../files/path-rules.js';
import { withFile } from '../../files/system-error.js';
import { isModulePath, pathsIn } from '../../options/table.js';
import type { PackReport } from '../pack.js';
import { PACK_JOB, type PackJob } from '../shared/pack-options.js';
import type { Orphan } from './types.js';

export interface Cache {
  /** Absolute. */
  readonly folder: string;
  /** Tells apart the configs that share the folder. */
  readonly owner: string;
}

export interface PlannedJob {
  /** As written, which is the same from every working directory. */
  readonly written: PackJob;
  /** With paths as this process must spell them. */
  readonly job: PackJob;
  readonly listFolder: string;
  /** Every file on which the outputs depend. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly cache: Cache;
}

export interface CacheEntry {
  /** These two are in the order of the job's paths. */
  readonly reads: readonly Fingerprint[];
  readonly writes: readonly Fingerprint[];
  readonly report: PackReport;
}

interface StoredEntry extends CacheEntry {
  readonly terms: Record<string, unknown>;
  readonly owner: string;
  /** From the cache's folder. */
  readonly paths: Record<'inputs' | 'outputs', readonly string[]>;
}

function assemblerOf({ llvmAs = 'llvm-as' }: PackJob): string[] {
  const folders = llvmAs === basename(llvmAs) ? (process.env.PATH ?? '').split(delimiter) : ['.'];
  const found = folders.map((folder) => resolve(here(folder || '.'), llvmAs)).find(existsSync);
  return found === undefined ? [] : [found];
}

export function readsOf(job: PackJob, listFolder: string): string[] {
  const lists = job.inputs.flatMap((input) => (input.startsWith('@') ? input.slice(1) : []));
  let inputs: string[] = [];
  try {
    inputs = withFiles((files) => files.expand(job.inputs, listFolder));
  } catch (error) {
    // The job will fail with this error, and the others need not.
    if (!(error instanceof BifpackError)) throw error;
  }
  const files = [...pathsIn(PACK_JOB, { ...job, inputs }, 'input'), ...lists];
  return files.some(isTextualName) ? [...files, ...assemblerOf(job)] : files;
}

function pathOf({ job, cache: { folder } }: PlannedJob): string {
  const place = digestOfContent(relative(folder, here(job.output))).slice(0, 16);
  return join(folder, `${basename(job.output).slice(0, 40)}.${place}`);
}

/** What a job is, beside the content of its files. */
function termsOf({ written, job, reads }: PlannedJob): Record<string, unknown> {
  // A depfile spells paths from the working directory.
  const files = job.depfile === undefined ? reads.length : [job.output, reads];
  return { 'the build of bifpack': BUILD_ID, ...written, 'the files that it reads': files };
}

/** The entry, or why there is none. */
function load(path: string): StoredEntry | string {
  try {
    const [seal, json = ''] = readFileSync(path, 'utf8').split('\n');
    return seal === digestOfContent(json) ? JSON.parse(json) : 'its cache entry is damaged, or from an earlier release';
  } catch {
    return 'the cache has no entry for it';
  }
}

function readEntry(planned: PlannedJob): CacheEntry | string {
  if (isModulePath(planned.job.strategy)) return 'its strategy is a module, which may read any file';
  const [entry, now] = [load(pathOf(planned)), termsOf(planned)];
  if (typeof entry === 'string') return entry;
  const changed = Object.keys({ ...now, ...entry.terms }).find(
    (name) => JSON.stringify(now[name]) !== JSON.stringify(entry.terms[name]),
  );
  return changed === undefined ? entry : `${changed.includes(' ') ? changed : `"${changed}"`} changed`;
}

export function writeEntry(files: Files, planned: PlannedJob, entry: CacheEntry): void {
  const { folder, owner } = planned.cache;
  const [inputs, outputs] = [planned.reads, planned.writes].map((paths) =>
    paths.map((path) => relative(folder, here(path))),
  );
  const json = JSON.stringify({ ...entry, terms: termsOf(planned), owner, paths: { inputs, outputs } });
  withFile('write', folder, () => mkdirSync(folder, { recursive: true }));
  files.write([{ path: pathOf(planned), content: `${digestOfContent(json)}\n${json}\n` }]);
}

/** The report of a job whose files are plainly as the cache left them. This reads none of them. */
export function untouchedReport(planned: PlannedJob): PackReport | undefined {
  const entry = readEntry(planned);
  if (typeof entry === 'string') return undefined;
  const areUntouched = (kind: 'reads' | 'writes') =>
    entry[kind].every(({ stamp }, at) => stamp !== null && stamp === stampOf(planned[kind][at]));
  return areUntouched('reads') && areUntouched('writes') ? entry.report : undefined;
}

function firstChange(paths: readonly string[], now: readonly Fingerprint[], before: readonly Fingerprint[]) {
  const at = now.findIndex(({ digest }, index) => digest === null || digest !== before[index].digest);
  return at < 0 ? undefined : `${paths[at]} ${now[at].digest === null ? 'is missing or no plain file' : 'changed'}`;
}

/** Reads those of a job's files whose stamps have changed. It gives either why the job is stale, or its entry. */
export function examine(planned: PlannedJob): { reads: Fingerprint[]; reason?: string; entry?: CacheEntry } {
  const old = readEntry(planned);
  const known = typeof old === 'string' ? [] : old.reads;
  const reads = planned.reads.map((path, at) => fingerprintOf(path, known[at]));
  if (typeof old === 'string') return { reads, reason: old };
  const writes = planned.writes.map((path, at) => fingerprintOf(path, old.writes[at]));
  const reason = firstChange(planned.reads, reads, old.reads) ?? firstChange(planned.writes, writes, old.writes);
  return reason ? { reads, reason } : { reads, entry: { reads, writes, report: old.report } };
}

/** The outputs of this batch's earlier jobs that have lost an input, and that none of its `jobs` reads or writes now. */
export function orphansOf({ folder, owner }: Cache, jobs: readonly PlannedJob[], prunes: boolean): Orphan[] {
  const inUse = new Set(jobs.flatMap((job) => [pathOf(job), ...job.reads, ...job.writes]).map(keyOf));
  const entries = existsSync(join(folder, '/')) ? withFile('read', folder, () => readdirSync(folder).sort()) : [];
  return entries.flatMap((name) => {
    const entry = inUse.has(keyOf(join(folder, name))) ? '' : load(join(folder, name));
    if (typeof entry === 'string' || entry.owner !== owner) return [];
    if (entry.paths.inputs.every((input) => existsSync(resolve(folder, input)))) return [];
    const orphans = entry.paths.outputs.flatMap((output, at) => {
      const path = relative(here('.'), resolve(folder, output));
      if (!existsSync(here(path)) || inUse.has(keyOf(path))) return [];
      return { path, removed: prunes && fingerprintOf(path).digest === entry.writes[at].digest };
    });
    const removed = orphans.flatMap(({ path, removed }) => (removed ? path : []));
    if (prunes)
      for (const path of [...removed, join(folder, name)])
        withFile('write', path, () => rmSync(here(path), { force: true }));
    return orphans;
  });
}

/** Where a path leads, although it may not exist yet. Some systems take two spellings of a name for one file. */
export function keyOf(given: string): string {
  const path = here(given);
  if (existsSync(path)) return foldedCase(realpathSync.native(path));
  return dirname(path) === path ? path : join(keyOf(dirname(path)), foldedCase(basename(path)));
}
