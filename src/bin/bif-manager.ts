#!/usr/bin/env node
import { main } from '../cli/main.js';

await main('bif-manager', { $0: () => import('../cli/commands/bif-manager.js') });
