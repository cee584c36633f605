// Bundles the scripts of the HTML pages, each into a module that holds its text.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf, MODULES } from './bundles.js';

/** For each folder of src/ that has a built.d.ts: the script's entry point. */
const PAGES = { 'query/map': 'browser/main.ts', 'compare/html': 'browser.ts' };

export async function bundlePages() {
  for (const [folder, entry] of Object.entries(PAGES)) {
    const result = await build({
      entryPoints: [`src/${folder}/${entry}`],
      bundle: true,
      minify: true,
      lineLimit: 200,
      target: 'es2022',
      metafile: true,
      write: false,
      logLevel: 'error',
    });
    const hasPackages = Object.keys(result.metafile.inputs).some((path) => path.includes('node_modules'));
    // An HTML parser turns every line end into a line feed before the browser takes the digest.
    const source = `${result.outputFiles[0].text}${hasPackages ? licencesOf(result) : ''}`.replaceAll('\r', '');
    const digest = `sha256-${createHash('sha256').update(source).digest('base64')}`;
    writeFileSync(`${MODULES}/${folder}/built.js`, `export const SCRIPT = ${JSON.stringify({ source, digest })};\n`);
  }
}
