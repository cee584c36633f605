// Debug locations. LLVM's reader drops all of a module's debug information if one is missing or in another function.
import { MetadataCode } from '../abi/bitcode.js';
import type { Body } from './body.js';
import { CallInstruction } from './call.js';
import type { DebugLocation } from './instruction.js';
import type { Metadata } from './metadata.js';

/** The subprogram whose code a location lies in, whatever was inlined there. */
function subprogramOf({ scope, inlinedAt }: DebugLocation): Metadata {
  const seen = new Set<Metadata>();
  let node = inlinedAt ?? scope;
  while (node.code !== MetadataCode.Subprogram && seen.size < seen.add(node).size) {
    // A location refers to its scope, and then to where it was inlined. A lexical block starts with its scope.
    node = node.operands.at(node.code === MetadataCode.Location ? -1 : 0) ?? node;
  }
  return node;
}

/** Gives line 0 to each call that has no location, and to each instruction whose location is another function's. */
export function settleLocations(body: Body): void {
  const scope = body.attachments.get('dbg');
  const nowhere = scope && { line: 0, column: 0, scope };
  const verdicts = new Map<Metadata, boolean>();
  for (const instruction of body.instructions) {
    const { location } = instruction;
    if (!location) {
      if (instruction instanceof CallInstruction && instruction.isRetargeted) instruction.location = nowhere;
    } else if (scope) {
      const outer = location.inlinedAt ?? location.scope;
      if (!verdicts.has(outer)) verdicts.set(outer, subprogramOf(location) === scope);
      if (!verdicts.get(outer)) instruction.location = nowhere;
    }
  }
}
