// Makes a fresh clone ready: installs the dependencies if they are missing, then builds what is stale.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/assemblyscript')) execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
await import('./build.js');
