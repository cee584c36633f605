import { join } from 'node:path';
import { batch } from '../../dist/index.js';
import { scratch } from './cli.js';
import { tinyModule } from './tiny-bitcode.js';

/** A library whose size follows `count`, and whose bodies follow `callee`. */
export function library(count, callee = 'external') {
  return tinyModule(Array.from({ length: count }, (_, at) => ({ name: `f${at}`, calls: [callee] })));
}

export function jobFor(name, more = {}) {
  return { inputs: [`${name}.bc`], output: `out/${name}.bifbc`, header: `out/${name}.h`, ...more };
}

/** A folder with the libraries `a`, `b` and `c`, of which `b` is the largest and `a` the smallest, and `batch.json`. */
export function project(t, config = { jobs: ['a', 'b', 'c'].map((name) => jobFor(name)) }, files = {}) {
  const libraries = { 'a.bc': library(1), 'b.bc': library(30), 'c.bc': library(10) };
  const cwd = scratch(t, { ...libraries, 'batch.json': JSON.stringify(config), ...files });
  const path = (name) => join(cwd, name);
  const run = (options) => batch(path('batch.json'), { jobs: 1, ...options });
  const statuses = async (options) => (await run(options)).jobs.map(({ status }) => status).join(' ');
  return { cwd, path, run, statuses };
}
