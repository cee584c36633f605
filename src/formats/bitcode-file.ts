import { Limit } from '../abi/limits.js';
import { overLimit } from '../base/sizes.js';
import { type BifpackError, fileError } from '../base/diagnostics.js';
import { type ByteSource, read, slice } from '../base/byte-source.js';

const SIGNATURES = [
  ['bitcode', '4243c0de'],
  ['wrapped bitcode', 'dec0170b'],
  ['an archive', '213c617263683e0a'],
  ['a thin archive, which holds only paths', '213c7468696e3e0a'],
  ['a package', 'ffffffff'],
  ['SPIR-V', '03022307'],
  ['SPIR-V', '07230203'],
  ['an ELF file', '7f454c46'],
  ['a Mach-O file', 'cffaedfe'],
  ['a Mach-O file', 'cefaedfe'],
  ['a COFF object', '6486'],
  ['a WebAssembly object', '0061736d'],
  ['an offload bundle', '5f5f434c414e475f'],
  ['an offload bundle', '43434f42'],
  ['an offload binary', '10ff10ad'],
  ['UTF-16 text', 'fffe'],
  ['UTF-16 text', 'feff'],
] as const;

type Format = (typeof SIGNATURES)[number][0] | 'text' | 'unknown';

const embedded = (section: string) =>
  `if bitcode is embedded in it, \`llvm-objcopy --dump-section=${section}=OUT.bc FILE\` takes that out`;

/** How to get bitcode out of what is not. */
const REMEDIES: Partial<Record<Format, string>> = {
  text: 'textual IR needs a name that ends in .ll',
  'UTF-16 text': 'textual IR must be UTF-8',
  'a thin archive, which holds only paths': '`ar t` lists them',
  'SPIR-V': '`llvm-spirv -r` turns it into bitcode',
  'an ELF file': embedded('.llvmbc'),
  'a COFF object': embedded('.llvmbc'),
  'a WebAssembly object': embedded('.llvmbc'),
  'a Mach-O file': embedded('__LLVM,__bitcode'),
  'an offload bundle': '`clang-offload-bundler --unbundle` unpacks it',
  'an offload binary': '`llvm-offload-binary`, or before LLVM 22 `clang-offload-packager`, unpacks it',
};

/** A module block of version 2, with no identification block before it. No real module starts so. */
const INDEX_START = /^4243c0de210c0000.{8}0b02/;
const SIGNATURE_BYTES = 8;
const SNIFFED_BYTES = 512;
const WRAPPER_BYTES = 20;

export function formatOf(source: ByteSource): Format {
  const hex = read(source, 0, SIGNATURE_BYTES).toString('hex');
  const known = SIGNATURES.find(([, signature]) => hex.startsWith(signature));
  if (known) return known[0];
  const head = read(source, 0, SNIFFED_BYTES);
  return head.every((byte) => byte >= 32 || (byte >= 9 && byte <= 13)) ? 'text' : 'unknown';
}

/** Whether a file of this format may be somebody's library. */
export function isCompilersWork(format: Format): boolean {
  return !['text', 'UTF-16 text', 'unknown'].includes(format);
}

function unwrap(source: ByteSource): ByteSource {
  const header = read(source, 0, WRAPPER_BYTES);
  if (header.length < WRAPPER_BYTES || header.readUInt32LE(8) + header.readUInt32LE(12) > source.size) {
    throw fileError('truncated', source.name, 'the bitcode is truncated');
  }
  return slice(source, header.readUInt32LE(8), header.readUInt32LE(12));
}

/** A better cause than the core's for refusing a bit stream, if there is one. */
export function refusalOf(bitcode: ByteSource): BifpackError | undefined {
  if (!INDEX_START.test(read(bitcode, 0, 16).toString('hex'))) return undefined;
  const cause =
    'this is a ThinLTO index, which holds summaries and no code; `llvm-dis` lists the modules to give instead';
  return fileError('not-bitcode', bitcode.name, cause);
}

/** The bare bit stream of a file that must be one module. */
export function bitcodeOf(file: ByteSource): ByteSource {
  const outerFormat = formatOf(file);
  const source = outerFormat === 'wrapped bitcode' ? unwrap(file) : file;
  if (source.size === 0) throw fileError('not-bitcode', source.name, 'the file is empty');
  const format = source === file ? outerFormat : formatOf(source);
  if (format === 'unknown') throw fileError('not-bitcode', source.name, 'this is not LLVM bitcode');
  if (format !== 'bitcode') {
    const hint = format in REMEDIES ? `; ${REMEDIES[format]}` : '';
    throw fileError('not-bitcode', source.name, `this is ${format}, not a module of LLVM bitcode${hint}`);
  }
  if (source.size > Limit.ModuleBytes) throw fileError('over-limit', source.name, overLimit(Limit.ModuleBytes));
  return source;
}
