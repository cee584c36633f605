import { Core } from './core.js';

/** Deflates each piece on its own against the preset, to the same bytes on any host. */
export function deflateEach(pieces: readonly Uint8Array[], preset: Uint8Array): Buffer[] {
  const core = new Core();
  let end = 0;
  const offsets = [0, ...pieces.map(({ length }) => (end += length))];
  const deflation = core.call.startDeflating(preset, Buffer.concat(pieces), offsets);
  return [...core.runTasks('deflatePiece', deflation, pieces.length)];
}
