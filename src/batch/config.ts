import { dirname } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import type { BatchConfig, BatchGlobs, EachJob, JobSource } from './batch.js';
import type { PackJob } from '../jobs/pack-job.js';
import { BifpackError, fileError, usageError } from '../base/diagnostics.js';
import { withFiles } from '../files/files.js';
import { checkOptionNames, listOf } from '../base/options.js';
import { plainInput } from '../files/input.js';
import { expandEach, expandInputs } from './globs.js';
import { BATCH_SCHEMA } from './schema.js';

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

function complaintAbout(config: unknown): string | undefined {
  const fault = new Validator(BATCH_SCHEMA, '7').validate(config).errors.at(-1);
  if (!fault) return undefined;
  const place = decodeURI(fault.instanceLocation.slice('#/'.length))
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.');
  if (fault.keyword === 'false') return `unknown key ${place}`;
  return `${place || 'the top level'}: ${fault.error
    .replace(/^Instance /, '')
    .replace(/\. E/, '; e')
    .replace(/\.$/, '')}`;
}

async function jobsOf({ defaults, jobs }: Config, folder: string, keepsFolders = true): Promise<JobList['jobs']> {
  const expand = async (job: PackJob | EachJob): Promise<JobList['jobs']> => {
    if ('each' in job) return (await expandEach(job, folder, keepsFolders)).map((written) => ({ written }));
    try {
      return [{ written: { ...job, inputs: await expandInputs(job.inputs, folder) } }];
    } catch (error) {
      if (!(error instanceof BifpackError)) throw error;
      return [{ written: job, error }];
    }
  };
  return (await Promise.all(jobs.map((job) => expand({ ...defaults, ...job })))).flat();
}

function parse(file: string): unknown {
  const { text } = withFiles((files) => files.text(file, file));
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineOf = (_: string, at: string) => `on line ${text.slice(0, Number(at)).split('\n').length}`;
    const cause = (error as Error).message.replace(/at position (\d+).*/, lineOf).replace(/\s+/g, ' ');
    throw fileError('bad-config', file, `this is not JSON: ${cause}`);
  }
}

async function fromFile(configFile: string): Promise<JobList> {
  const config = parse(configFile);
  const complaint = complaintAbout(config);
  if (complaint) throw fileError('bad-config', configFile, complaint);
  const folder = dirname(configFile);
  return { jobs: await jobsOf(config as Config, folder), folder, cacheParent: folder, configFile };
}

/** A job is what JSON can say, or the cache could not compare it. The schema refuses null. */
function asJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (this[key] instanceof URL) return plainInput(this[key]);
  return ['function', 'bigint', 'symbol'].includes(typeof value) ? null : value;
}

async function fromObject(given: Config, cacheParent: string, keepsFolders?: boolean): Promise<JobList> {
  const config: unknown = JSON.parse(JSON.stringify(given ?? null, asJson));
  const complaint = complaintAbout(config);
  if (complaint) throw usageError(complaint);
  return { jobs: await jobsOf(config as Config, '.', keepsFolders), folder: '.', cacheParent };
}

function fromGlobs(globs: BatchGlobs): Promise<JobList> {
  checkOptionNames(globs, { each: true, outDir: 'string', keepFolders: 'boolean', defaults: true });
  const { each, outDir, keepFolders = false, defaults } = globs;
  if (!outDir) throw usageError('--each needs --out-dir');
  if (listOf(each).some((pattern) => typeof pattern !== 'string')) throw usageError('"each" must be patterns');
  return fromObject({ defaults, jobs: listOf(each).length > 0 ? [{ each, outDir }] : [] }, outDir, keepFolders);
}

export async function readJobs(source: JobSource): Promise<JobList> {
  const config = plainInput(source);
  if (typeof config === 'string') return fromFile(config);
  return (config as Partial<BatchGlobs>)?.each ? fromGlobs(config as BatchGlobs) : fromObject(config as Config, '.');
}
