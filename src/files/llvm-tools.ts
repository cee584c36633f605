// Textual IR goes through LLVM's own tools, in both directions.
import { type ByteSource, read, sourceOfBytes } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { overLimit } from '../base/sizes.js';
import { Limit } from '../abi/limits.js';
import { here } from './locate.js';

const TOOLS = { 'llvm-as': 'assembler', 'llvm-dis': 'disassembler' } as const;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

function convert(tool: keyof typeof TOOLS, program: string, file: string, input: Uint8Array): Buffer {
  // Loaded here, since it would add to the start-up of every other run.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const run = spawnSync(program, ['-', '-o', '-'], { input, cwd: here('.'), maxBuffer: Infinity });
  if (run.status === 0) return run.stdout;
  if (run.status === null) {
    const cause = `textual IR needs LLVM's ${TOOLS[tool]}, and "${program}" did not run; put ${tool} on PATH or name it with --${tool}`;
    throw fileError(`no-${TOOLS[tool]}`, file, cause);
  }
  const [complaint] = run.stderr.toString().split('\n', 1);
  const code = tool === 'llvm-as' ? 'bad-assembly' : 'cannot-write';
  throw fileError(code, file, `${program} refuses it: ${complaint.replace(/^.*<stdin>:/, 'line ')}`);
}

export function isTextualName(path: string): boolean {
  return /\.ll$/i.test(path);
}

export function assemble(text: ByteSource, program = 'llvm-as'): ByteSource {
  if (text.size > Limit.ModuleBytes) throw fileError('over-limit', text.name, overLimit(Limit.ModuleBytes));
  const start = read(text, 0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  return sourceOfBytes(text.name, convert('llvm-as', program, text.name, read(text, start)));
}

export function disassemble(file: string, bitcode: Uint8Array, program = 'llvm-dis'): Buffer {
  return convert('llvm-dis', program, file, bitcode);
}
