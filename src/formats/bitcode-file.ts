import { Limit } from '../abi/limits.js';
import { overLimit } from '../base/sizes.js';
import { fileError } from '../base/diagnostics.js';
import { type ByteSource, read, slice } from '../base/byte-source.js';

const SIGNATURES = [
  ['bitcode', '4243c0de'],
  ['wrapped bitcode', 'dec0170b'],
  ['an archive', '213c617263683e0a'],
  ['a thin archive, which holds only paths', '213c7468696e3e0a'],
  ['a package', 'ffffffff00000000'],
  ['SPIR-V', '03022307'],
  ['SPIR-V', '07230203'],
  ['an ELF file', '7f454c46'],
] as const;

type Format = (typeof SIGNATURES)[number][0] | 'text' | 'unknown';

const SNIFFED_BYTES = 512;
const WRAPPER_BYTES = 20;

export function formatOf(source: ByteSource): Format {
  const head = read(source, 0, SNIFFED_BYTES);
  const hex = head.toString('hex', 0, 8);
  const known = SIGNATURES.find(([, signature]) => hex.startsWith(signature));
  if (known) return known[0];
  return head.every((byte) => byte >= 32 || (byte >= 9 && byte <= 13)) ? 'text' : 'unknown';
}

/** Whether a file of this format may be somebody's library. */
export function isCompilersWork(format: Format): boolean {
  return format !== 'text' && format !== 'unknown';
}

function unwrap(source: ByteSource): ByteSource {
  const header = read(source, 0, WRAPPER_BYTES);
  if (header.length < WRAPPER_BYTES || header.readUInt32LE(8) + header.readUInt32LE(12) > source.size) {
    throw fileError('truncated', source.name, 'the bitcode is truncated');
  }
  return slice(source, header.readUInt32LE(8), header.readUInt32LE(12));
}

/** The bare bit stream of a file that must be one module. */
export function bitcodeOf(file: ByteSource): ByteSource {
  const source = formatOf(file) === 'wrapped bitcode' ? unwrap(file) : file;
  if (source.size === 0) throw fileError('not-bitcode', source.name, 'the file is empty');
  const format = formatOf(source);
  if (format === 'unknown') throw fileError('not-bitcode', source.name, 'this is not LLVM bitcode');
  if (format !== 'bitcode') {
    const hint = format === 'text' ? '; textual IR needs a name that ends in .ll' : '';
    throw fileError('not-bitcode', source.name, `this is ${format}, not a module of LLVM bitcode${hint}`);
  }
  if (source.size > Limit.ModuleBytes) throw fileError('over-limit', source.name, overLimit(Limit.ModuleBytes));
  return source;
}
