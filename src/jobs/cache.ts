// One small file for each job, so that shards, kills and concurrent runs have nothing to agree on.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import type { PackReport } from './pack-files.js';
import { filesReadBy, filesWrittenBy, isModulePath, type PackJob } from './pack-job.js';
import { BUILD_ID } from '../built.js';
import { withFile } from '../files/system-error.js';
import { BifpackError } from '../base/diagnostics.js';
import { type Files, withFiles } from '../files/files.js';
import { importsOf } from '../files/imports.js';
import { isTextualName } from '../files/llvm-tools.js';
import { digestOfContent, type Fingerprint, stampOf } from '../files/fingerprint.js';

export interface PlannedJob {
  /** As written, which is the same from every working directory. */
  readonly written: PackJob;
  /** With paths as this process must spell them. */
  readonly job: PackJob;
  readonly listFolder: string;
  /** Every file on which the outputs depend. */
  readonly reads: readonly string[];
}

function assemblerOf({ llvmAs = 'llvm-as' }: PackJob): string[] {
  const folders = llvmAs === basename(llvmAs) ? (process.env.PATH ?? '').split(delimiter) : ['.'];
  const found = folders.map((folder) => resolve(folder, llvmAs)).find(existsSync);
  return found === undefined ? [] : [found];
}

export function readsOf(job: PackJob, listFolder: string): string[] {
  let mains: string[] = [];
  try {
    mains = withFiles((files) => files.expand(job.inputs, listFolder));
  } catch (error) {
    // The job will fail with this error, and the others need not.
    if (!(error instanceof BifpackError)) throw error;
  }
  const files = [...filesReadBy(job, mains), ...(isModulePath(job.strategy) ? importsOf(job.strategy) : [])];
  return files.some(isTextualName) ? [...files, ...assemblerOf(job)] : files;
}

export interface CacheEntry {
  /** In the order of `PlannedJob.reads`. */
  readonly reads: readonly Fingerprint[];
  /** In the order of `filesWrittenBy`. */
  readonly writes: readonly Fingerprint[];
  readonly report: PackReport;
}

function pathOf(cacheDir: string, { job }: PlannedJob): string {
  const place = digestOfContent(relative(cacheDir, job.output)).slice(0, 16);
  return join(cacheDir, `${basename(job.output).slice(0, 40)}.${place}`);
}

/** What a job is, beside the content of its files. */
function termsOf({ written, job, reads }: PlannedJob): Record<string, unknown> {
  // A depfile spells paths from the working directory.
  return { ...written, 'the files that it reads': job.depfile === undefined ? reads.length : [job.output, reads] };
}

/** Ties an entry to this build of bifpack. Damage breaks it too. */
const sealOf = (json: string) => digestOfContent(BUILD_ID + json);

/** The job's entry, or why it has none that holds. */
export function readEntry(cacheDir: string, planned: PlannedJob): CacheEntry | string {
  let seal, json;
  try {
    [seal, json] = readFileSync(pathOf(cacheDir, planned), 'utf8').split('\n');
  } catch {
    return 'the cache has no entry for it';
  }
  if (seal !== sealOf(json)) return 'its cache entry is from another build of bifpack, or damaged';
  const { terms, ...entry } = JSON.parse(json) as CacheEntry & { terms: Record<string, unknown> };
  const now = termsOf(planned);
  const changed = Object.keys({ ...now, ...terms }).find(
    (name) => JSON.stringify(now[name]) !== JSON.stringify(terms[name]),
  );
  return changed === undefined ? entry : `${changed.includes(' ') ? changed : `"${changed}"`} changed`;
}

export function writeEntry(files: Files, cacheDir: string, planned: PlannedJob, entry: CacheEntry): void {
  const [path, json] = [pathOf(cacheDir, planned), JSON.stringify({ ...entry, terms: termsOf(planned) })];
  withFile('write', cacheDir, () => mkdirSync(dirname(path), { recursive: true }));
  files.write([{ path, content: `${sealOf(json)}\n${json}\n` }]);
}

/** The report of a job whose files are plainly as the cache left them. This reads none of them. */
export function untouchedReport(cacheDir: string, planned: PlannedJob): PackReport | undefined {
  const entry = readEntry(cacheDir, planned);
  const areUntouched = (paths: readonly string[], known: readonly Fingerprint[]) =>
    paths.every((path, at) => known[at].stamp !== null && known[at].stamp === stampOf(path));
  const isFresh =
    typeof entry !== 'string' &&
    areUntouched(planned.reads, entry.reads) &&
    areUntouched(filesWrittenBy(planned.job), entry.writes);
  return isFresh ? entry.report : undefined;
}
