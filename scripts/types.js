// What API Extractor makes of the built types: the one file that is shipped, and the report of the public API.
import { appendFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const ENTRY = 'build/types/index.d.ts';

const DISPOSAL = `
// For users whose TypeScript has no \`using\` in its libraries.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
    readonly asyncDispose: unique symbol;
  }
}
`;

export function extract(outputs, localBuild) {
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: ENTRY,
      compiler: {
        overrideTsconfig: { compilerOptions: { module: 'nodenext', types: ['node'], strict: true }, files: [ENTRY] },
      },
      newlineKind: 'lf',
      // A file may import a type that `stripInternal` took away. Only if a public type needs it does the extractor fail.
      messages: { compilerMessageReporting: { default: { logLevel: 'none' } } },
      ...outputs,
    },
  });
  const messageCallback = (message) => (message.handled = message.logLevel === 'info');
  return Extractor.invoke(config, { localBuild, messageCallback });
}

/** Node can `require` the library, but under `module: node16` TypeScript believes that only of types marked CommonJS. */
export function rollUpTypes() {
  if (!extract({ dtsRollup: { enabled: true, untrimmedFilePath: 'dist/index.d.cts' } }, true).succeeded)
    process.exit(1);
  appendFileSync('dist/index.d.cts', DISPOSAL);
  writeFileSync('dist/index.d.ts', "export * from './index.cjs';\n");
}
