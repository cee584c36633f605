#!/usr/bin/env node
import { main } from '../cli/main.js';

void main('bifpack', {
  pack: () => import('../cli/commands/pack.js'),
  batch: () => import('../cli/commands/batch.js'),
  link: () => import('../cli/commands/link.js'),
  plugin: () => import('../cli/commands/plugin.js'),
  flags: () => import('../cli/commands/flags.js'),
  accuracy: () => import('../cli/commands/accuracy.js'),
  extract: () => import('../cli/commands/extract.js'),
  inspect: () => import('../cli/commands/inspect.js'),
  deps: () => import('../cli/commands/deps.js'),
  why: () => import('../cli/commands/why.js'),
  diff: () => import('../cli/commands/diff.js'),
  verify: () => import('../cli/commands/verify.js'),
  unpack: () => import('../cli/commands/unpack.js'),
  compare: () => import('../cli/commands/compare.js'),
  workload: () => import('../cli/commands/workload.js'),
  payload: () => import('../cli/commands/payload.js'),
});
