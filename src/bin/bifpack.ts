#!/usr/bin/env node
import { main } from '../cli/main.js';

await main('bifpack', {
  pack: () => import('../cli/commands/pack.js'),
});
