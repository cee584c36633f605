import { basename, dirname, extname, join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import type { BatchConfig, BatchGlobs } from './batch.js';
import type { PackJob } from '../jobs/pack-job.js';
import { BifpackError, fileError, usageError } from '../base/diagnostics.js';
import { withFiles } from '../files/files.js';
import { checkOptionNames, listOf } from '../base/options.js';
import { globExpression } from '../base/patterns.js';
import { BATCH_SCHEMA } from './schema.js';

const MOST_STARS = 3;

export interface JobList {
  /** As written, with the defaults filled in. */
  readonly jobs: readonly PackJob[];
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

function jobsOf({ defaults, jobs }: BatchConfig): PackJob[] {
  return jobs.map((job) => ({ ...defaults, ...job }));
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

function fromFile(configFile: string): JobList {
  const config = parse(configFile);
  const complaint = complaintAbout(config);
  if (complaint) throw fileError('bad-config', configFile, complaint);
  const folder = dirname(configFile);
  return { jobs: jobsOf(config as BatchConfig), folder, cacheParent: folder, configFile };
}

function fromObject(given: BatchConfig, cacheParent: string): JobList {
  // A job is what JSON can say, or the cache could not compare it. The schema refuses null.
  const json = JSON.stringify(given ?? null, (_, value: unknown) =>
    ['function', 'bigint', 'symbol'].includes(typeof value) ? null : value,
  );
  const config: unknown = JSON.parse(json);
  const complaint = complaintAbout(config);
  if (complaint) throw usageError(complaint);
  return { jobs: jobsOf(config as BatchConfig), folder: '.', cacheParent };
}

/** The library's expression for a name with many stars backtracks for ever on a long one, so such a name is matched here. */
async function filesMatching(pattern: string): Promise<string[]> {
  const { glob } = await import('glob');
  const [name] = /(?<=^|\/)[^/\\[\]{}()]*$/.exec(pattern) ?? [''];
  if (name.split(/\*+/).length - 1 <= MOST_STARS) return glob(pattern, { nodir: true });
  const expression = globExpression(name);
  const candidates = await glob(`${pattern.slice(0, -name.length)}${name.startsWith('.') ? '.' : ''}*`, {
    nodir: true,
  });
  return candidates.filter((path) => expression.test(basename(path)));
}

async function fromGlobs(globs: BatchGlobs): Promise<JobList> {
  checkOptionNames(globs, { each: true, outDir: 'string', defaults: true });
  const { each, outDir, defaults } = globs;
  if (!outDir) throw usageError('--each needs --out-dir');
  const files = new Set<string>();
  for (const pattern of listOf(each)) {
    if (typeof pattern !== 'string') throw usageError('"each" must be patterns');
    const matches = await filesMatching(pattern);
    if (matches.length === 0) throw new BifpackError('no-match', `no file matches ${pattern}`);
    for (const match of matches) files.add(match);
  }
  // Sorted, so that every machine of a matrix numbers the jobs alike.
  const jobs = [...files].sort().map((file) => {
    const stem = join(outDir, basename(file, extname(file)));
    return { inputs: [file.replace(/^@/, './@')], output: `${stem}.bifbc`, header: `${stem}.h` };
  });
  return fromObject({ defaults, jobs }, outDir);
}

export async function readJobs(config: string | BatchConfig | BatchGlobs): Promise<JobList> {
  if (typeof config === 'string') return fromFile(config);
  return (config as Partial<BatchGlobs>)?.each
    ? fromGlobs(config as BatchGlobs)
    : fromObject(config as BatchConfig, '.');
}
