import type { CommandLoaders } from './shared/command.js';

/** In the order of the help. Each is the default export of the file of its name, from which the build makes a bundle. */
export const COMMANDS: CommandLoaders = {
  pack: () => import('./pack.js'),
  batch: () => import('./batch.js'),
  link: () => import('./link.js'),
  dropin: () => import('./dropin.js'),
  plugin: () => import('./plugin.js'),
  flags: () => import('./flags.js'),
  accuracy: () => import('./accuracy.js'),
  extract: () => import('./extract.js'),
  inspect: () => import('./inspect.js'),
  deps: () => import('./deps.js'),
  why: () => import('./why.js'),
  diff: () => import('./diff.js'),
  verify: () => import('./verify.js'),
  unpack: () => import('./unpack.js'),
  compare: () => import('./compare.js'),
  workload: () => import('./workload.js'),
  payload: () => import('./payload.js'),
};
