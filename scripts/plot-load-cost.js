// Redraws the README's plot from the output of `bifpack compare --json`.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { tradePlot } from '#internal/compare/html/cost-plot.js';

const [report, output = 'docs/images/load-cost.svg'] = process.argv.slice(2);
if (report === undefined) {
  console.error('usage: npm run plot -- COMPARISON.json [OUT.svg]');
  process.exit(2);
}
const { source } = tradePlot(JSON.parse(readFileSync(report, 'utf8')));
mkdirSync(dirname(output), { recursive: true });
writeFileSync(output, source);
