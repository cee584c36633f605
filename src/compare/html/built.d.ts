// Written by scripts/pages.js, from browser.ts.
import type { PageScript } from '../../base/markup.js';

export const SCRIPT: PageScript;
