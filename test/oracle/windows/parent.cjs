// Runs on Windows: node parent.cjs STEPS.json RESULTS.json. Wine gives Node no handle for a Unix pipe, so this relays.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');

/** `held` is a file to keep open, for `heldMs` after the command has begun to write, or else to its end. */
async function run({ program = process.execPath, words, input, held, heldMs }) {
  let file = held && fs.openSync(held, 'r');
  const release = () => (file &&= fs.closeSync(file));
  const isWriting = () => fs.readdirSync('.').some((name) => name.endsWith('.tmp'));
  const watch = heldMs && setInterval(() => isWriting() && setTimeout(release, heldMs), 10);
  const child = spawn(program, words);
  const chunks = { stdout: [], stderr: [] };
  for (const name of Object.keys(chunks)) child[name].on('data', (chunk) => chunks[name].push(chunk));
  child.stdin.end(input && fs.readFileSync(input));
  const [status] = await once(child, 'close');
  clearInterval(watch);
  release();
  const text = (name) => Buffer.concat(chunks[name]).toString('latin1');
  return { status, stdout: text('stdout'), stderr: text('stderr') };
}

async function main([steps, results]) {
  const all = [];
  for (const step of JSON.parse(fs.readFileSync(steps, 'utf8'))) all.push(await run(step));
  fs.writeFileSync(results, JSON.stringify(all));
}

main(process.argv.slice(2));
