// Written by scripts/pages.js, from browser/main.ts.
import type { PageScript } from '../../base/markup.js';

export const SCRIPT: PageScript;
