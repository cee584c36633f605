// Gives words to the faults that the core raises as numbers.
import { Block } from '../abi/bitcode.js';
import { ComdatFault, Fault, ReleaseFault } from '../abi/faults.js';
import { Release } from '../abi/releases.js';
import { BifpackError, type DiagnosticCode } from '../base/diagnostics.js';
import { overLimit } from '../base/sizes.js';
import { printable } from '../base/names.js';

export interface RaisedFault {
  readonly fault: Fault;
  readonly first: number;
  readonly second: number;
  readonly block: number;
  readonly file: string | undefined;
  readonly symbol: string;
  readonly producer: string;
  readonly nameOfFile: (id: number) => string | undefined;
}

const BLOCK_NAMES: Record<number, string> = {
  [Block.Info]: 'block-info',
  [Block.Module]: 'module',
  [Block.Attributes]: 'attribute',
  [Block.AttributeGroups]: 'attribute group',
  [Block.Constants]: 'constants',
  [Block.Function]: 'function',
  [Block.Identification]: 'identification',
  [Block.Names]: 'symbol table',
  [Block.Metadata]: 'metadata',
  [Block.Attachments]: 'metadata attachment',
  [Block.Types]: 'type',
  [Block.BundleTags]: 'bundle tag',
  [Block.MetadataKinds]: 'metadata kind',
  [Block.StringTable]: 'string table',
  [Block.SyncScopes]: 'sync scope',
};

/** In the order of `Space`. */
const SPACE_NAMES = ['type', 'value', 'function', 'metadata node', 'attribute list', 'attribute group'].concat([
  'metadata kind',
  'sync scope',
  'bundle tag',
  'basic block',
]);

export const OUT_OF_MEMORY = 'out of memory: the core has 4 GiB at most, and 1 GiB for any one table';

const COMDAT_FAULTS: Record<ComdatFault, string> = {
  [ComdatFault.Kinds]: 'have selection kinds that cannot be combined',
  [ComdatFault.NoVariable]: 'are chosen by their variables, but this one has no variable of its name',
  [ComdatFault.Content]: 'must match exactly, and do not',
  [ComdatFault.Size]: 'must have the same size, and do not',
  [ComdatFault.LargerThanImported]: 'are chosen by size, and the larger comes too late; name its library first',
};

const UPGRADE = "; pass the older module through the newer release's opt first";
const RELEASE_FAULTS: Record<ReleaseFault, string> = {
  [ReleaseFault.Intrinsic]: `they give this intrinsic different signatures, and one module cannot have both${UPGRADE}`,
  [ReleaseFault.Expressions]: `its debug expressions, from before LLVM 5, would change what the other's mean${UPGRADE}`,
  [ReleaseFault.BranchProtection]: `its module flags ask for branch protection that the other's do not${UPGRADE}`,
  [ReleaseFault.AllocaSpace]:
    'their data layouts put allocas in different address spaces, which needs LLVM 15 or later',
  [ReleaseFault.StoreAlignment]: `a store leaves its alignment to a data layout that the result will not have${UPGRADE}`,
};

function describe({ fault, first, second, nameOfFile }: RaisedFault): [code: DiagnosticCode, cause: string] {
  switch (fault) {
    case Fault.Truncated:
      return ['truncated', 'the bitcode is truncated'];
    case Fault.BadAbbreviation:
      return ['malformed-bitcode', 'a malformed or undefined abbreviation'];
    case Fault.BadNumber:
      return ['malformed-bitcode', 'a number of more than 64 bits'];
    case Fault.BadBlockLength:
      return ['malformed-bitcode', 'a block does not end where its length says'];
    case Fault.UnknownBlock:
      return ['unknown-record', `unknown or misplaced block ${first}`];
    case Fault.UnknownRecord:
      return ['unknown-record', `unknown record code ${first}`];
    case Fault.MalformedRecord:
      return [
        'unknown-record',
        `record code ${first} has operands that no release from LLVM 3.8 to ${Release.Newest} writes`,
      ];
    case Fault.BadReference:
      return ['malformed-bitcode', `a reference to a ${SPACE_NAMES[first]} that does not exist (id ${second})`];
    case Fault.NoModule:
      return ['truncated', 'the bitcode is truncated, or holds no module'];
    case Fault.SeveralModules:
      return ['unsupported-bitcode', 'the file holds several modules; llvm-modextract can take them apart'];
    case Fault.UnsupportedVersion:
      return ['unsupported-bitcode', `module version ${first} is not one that LLVM 3.8 to ${Release.Newest} write`];
    case Fault.UnsupportedEpoch:
      return ['unsupported-bitcode', `bitcode epoch ${first} is not that of LLVM 3.8 to ${Release.Newest}`];
    case Fault.BodyCount:
      return ['malformed-bitcode', `${first} functions are defined, but there are ${second} bodies`];
    case Fault.DuplicateName:
      return ['malformed-bitcode', 'two globals would have this name'];
    case Fault.BadAliasee:
      return ['malformed-bitcode', 'an alias leads to no definition, or to an appending one'];
    case Fault.LostBlockAddress:
      return ['unsupported-bitcode', 'the address of a block is taken, but another definition replaces the function'];
    case Fault.BadAppendingGlobal:
      return [
        'appending-mismatch',
        'the globals of this name are not all appending arrays with one element type and the same properties',
      ];
    case Fault.ComdatConflict:
      return [
        'comdat-conflict',
        `this comdat and the one in ${nameOfFile(second)} ${COMDAT_FAULTS[first as ComdatFault]}`,
      ];
    case Fault.ReleaseConflict:
      return [
        'release-conflict',
        `cannot be linked with ${nameOfFile(second)}: ${RELEASE_FAULTS[first as ReleaseFault]}`,
      ];
    case Fault.MissingFlag:
      return ['module-flag-conflict', 'it requires a module flag that no input has'];
    case Fault.OverLimit:
      return ['over-limit', overLimit(first)];
    case Fault.OutOfMemory:
      return ['out-of-memory', OUT_OF_MEMORY];
    case Fault.BadIndex:
      return ['damaged-package', `the index is damaged, or does not belong to these sections (table ${first})`];
  }
}

/** What to do about a record that may be sound, but is a fork's or a later release's. */
function wayOut({ fault, block, producer }: RaisedFault): string {
  if (Number(/^LLVM(\d+)/.exec(producer)?.[1]) > Release.Newest) {
    return `; this bifpack knows LLVM up to ${Release.Newest}, so update it or build the module with an older compiler`;
  }
  return fault === Fault.MalformedRecord && block === Block.Metadata
    ? '; if that is debug information, compile without -g, or pack with --strip-debug'
    : "; if upstream LLVM reads the file, its `opt` rewrites it without a fork's additions";
}

export function errorOf(raised: RaisedFault): BifpackError {
  const { block, file, symbol, producer } = raised;
  const [code, cause] = describe(raised);
  const places = [
    block in BLOCK_NAMES ? `in the ${BLOCK_NAMES[block]} block` : '',
    symbol && `at @${printable(symbol)}`,
    code === 'unknown-record' && producer ? `written by ${printable(producer)}` : '',
  ].filter(Boolean);
  const message = `${file ? `${file}: ` : ''}${cause}${places.length > 0 ? ` (${places.join(', ')})` : ''}`;
  const advice = code === 'unknown-record' && producer ? wayOut(raised) : '';
  return new BifpackError(code, message + advice, { file, symbol: symbol || undefined });
}
