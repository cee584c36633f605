// npm run bench [-- SUITE...]: runs the files of bench/suites, each of which exports one function.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';

const all = readdirSync(new URL('suites', import.meta.url)).map((file) => basename(file, '.js'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`there is no suite ${unknown}; the suites are ${all.join(', ')}`);

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  // Each in a fresh process: one that has grown takes longer to start another, which would be added to every time.
  const script = `import suite from '${new URL(`suites/${name}.js`, import.meta.url)}'; await suite();`;
  const { status } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
