// A user's program, for the tests that load bifpack in each way there is.
import { pack } from '../../dist/index.js';
import { library } from './batch.js';
import { tinyModule } from './tiny-bitcode.js';

export const CONSUMER_FILES = { 'lib.bc': library(3), 'kernel.bc': tinyModule([{ name: 'kernel', calls: ['f1'] }]) };

/** Needs the package as `bifpack`, and the files above in the working directory. */
export const CONSUMER = `
(async () => {
  const packed = bifpack.pack('lib.bc');
  const { jobs } = await bifpack.batch({ each: 'lib.b?', outDir: 'out' });
  const ids = [packed, await bifpack.packAsync('lib.bc'), jobs[0]].map(({ summary }) => summary.id);
  const opened = bifpack.openPackage(packed.package);
  const links = [opened.link('kernel.bc'), await bifpack.linkAsync('kernel.bc', { libraries: [jobs[0].output] })];
  opened.close();
  const { best } = await bifpack.compareAsync('lib.bc', { strategy: 'family' });
  const error = await bifpack.packAsync('absent.bc').catch((thrown) => thrown);
  console.log(...ids, ...links.flatMap(({ imported }) => imported), best, error instanceof bifpack.BifpackError);
})();
`;

export const LIBRARY_ID = pack(CONSUMER_FILES['lib.bc']).summary.id;
export const CONSUMER_RESULT = {
  status: 0,
  stdout: `${LIBRARY_ID} ${LIBRARY_ID} ${LIBRARY_ID} f1 f1 family true\n`,
  stderr: '',
};
