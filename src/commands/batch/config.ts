// Turns a config, or globs, into the jobs that it stands for.
import { dirname, join, parse } from 'node:path';
import { BifpackError, fileError, usageError } from '../../base/diagnostics.js';
import { jsonOf } from '../../base/json.js';
import { listOf } from '../../base/options.js';
import { withFiles } from '../../files/files.js';
import { expandInputs, filesBelow } from '../../files/globs.js';
import { plainInput } from '../../files/input.js';
import { here } from '../../files/locate.js';
import { checkOptions } from '../../options/check.js';
import type { Table } from '../../options/table.js';
import { PACK_JOB, PACK_OPTIONS, type PackJob } from '../shared/pack-options.js';
import type { BatchConfig, BatchGlobs, EachJob, JobSource } from './types.js';

type Config = BatchConfig<PackJob | EachJob>;

export interface JobList {
  /** As written, with the defaults filled in and the globs expanded. A glob of `inputs` that fails is its job's error. */
  readonly jobs: readonly { readonly written: PackJob; readonly error?: BifpackError }[];
  /** What their paths are relative to. */
  readonly folder: string;
  /** Where the cache goes unless the user says. */
  readonly cacheParent: string;
  readonly configFile?: string;
}

const EACH = {
  each: { kind: 'glob', many: 'list', required: true, help: 'Pack each file that these globs match' },
  outDir: { kind: 'folder', required: true, help: 'Where NAME.bifbc and NAME.h go' },
} as const;
export const EACH_JOB = { ...EACH, ...PACK_OPTIONS } satisfies Table<EachJob>;

/** What these hold is checked by a table of its own. */
const PART = { kind: 'setting' } as const;
const GLOBS = { ...EACH, keepFolders: { kind: 'switch' }, defaults: PART } as const satisfies Table<BatchGlobs>;

function checkPart<Part extends object>(table: Table, part: Part, place: string): Part {
  if (typeof part !== 'object' || part === null || Array.isArray(part))
    throw usageError(`${place || 'the top level'} must be an object`);
  // Files are named by their paths, or the cache could not compare two jobs.
  const checked = checkOptions(table, part, { nameOf: (name) => (place ? `${place}.${name}` : name), isText: true });
  return Object.fromEntries(Object.entries(checked).filter(([name]) => Reflect.get(part, name) !== undefined)) as Part;
}

function checkConfig(config: Config): (PackJob | EachJob)[] {
  const { defaults = {}, jobs } = checkPart({ $schema: PART, defaults: PART, jobs: PART }, config, '');
  if (!Array.isArray(jobs)) throw usageError('"jobs" must be an array');
  const shared = checkPart(PACK_OPTIONS, defaults, 'defaults');
  const checked = Array.from(jobs, (job, at) => checkPart(job?.each ? EACH_JOB : PACK_JOB, job, `jobs[${at}]`));
  return checked.map((job) => ({ ...shared, ...job }));
}

async function expandEach({ each, outDir, ...options }: EachJob, folder: string, keepsFolders: boolean) {
  const matches = await Promise.all(listOf(each).map((pattern) => filesBelow(pattern, folder)));
  // The first glob that matches a file decides where its outputs go.
  const found = [...new Map(matches.flat().reverse())].sort(([a], [b]) => (a < b ? -1 : 1));
  return found.map(([file, below]) => {
    const stem = join(outDir, keepsFolders ? dirname(below) : '', parse(below).name);
    const format = options.compress && ({ headerFormat: 'c' } as const);
    return { written: { ...format, ...options, inputs: [file], output: `${stem}.bifbc`, header: `${stem}.h` } };
  });
}

async function expand(jobs: (PackJob | EachJob)[], folder: string, keepsFolders = true): Promise<JobList['jobs']> {
  const expandOne = async (job: PackJob | EachJob): Promise<JobList['jobs']> => {
    if ('each' in job) return expandEach(job, folder, keepsFolders);
    try {
      return [{ written: { ...job, inputs: await expandInputs(job.inputs, folder) } }];
    } catch (error) {
      if (!(error instanceof BifpackError)) throw error;
      return [{ written: job, error }];
    }
  };
  return (await Promise.all(jobs.map(expandOne))).flat();
}

function readConfig(file: string): (PackJob | EachJob)[] {
  const config = withFiles((files) => jsonOf(files.text(file, file), 'bad-config'));
  try {
    return checkConfig(config as Config);
  } catch (error) {
    throw error instanceof BifpackError ? fileError('bad-config', file, error.message) : error;
  }
}

export async function readJobs(given: JobSource): Promise<JobList> {
  const source = plainInput(given) as string | (Config & BatchGlobs);
  if (typeof source === 'string') {
    const folder = dirname(source);
    return { jobs: await expand(readConfig(source), here(folder)), folder, cacheParent: folder, configFile: source };
  }
  if (!source?.each) return { jobs: await expand(checkConfig(source), here('.')), folder: '.', cacheParent: '.' };
  const { each, outDir, keepFolders, defaults } = checkOptions(GLOBS, source);
  const jobs = await expand(checkConfig({ defaults, jobs: [{ each, outDir }] }), here('.'), keepFolders);
  return { jobs, folder: '.', cacheParent: outDir };
}
