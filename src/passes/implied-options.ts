// What a kernel shows of the options from which clang's driver picks a library's constants. Several command lines give
// the same kernel and other constants, and then the more accurate value is taken. implied-options.hpp does the same.
import { ClangSince } from '../abi/releases.js';
import { CallInstruction } from '../ir/call.js';
import type { Instruction } from '../ir/instruction.js';
import { NOT_FINITE } from '../rules/clang.js';
import { CODE_OBJECT_DEFAULTS, CODE_OBJECT_FLAGS, FIRST_NARROW_WAVES } from '../rules/rocm.js';
import type { CompilerOption } from '../rules/vendor.js';
import type { Compilation } from './compilation.js';
import { floatModeOf, resolveMode } from './denormals.js';
import { processorNumberOf } from './known-flags.js';

export interface Implied {
  /** Without one, the kernel does not tell and there is nothing to fall back on. */
  readonly value: number | boolean | undefined;
  /** What the value is, if the kernel does not settle it. */
  readonly fallback?: string;
}

/** `valueOf` gives another option's value, whether that is set or implied. */
type Reader = (compilation: Compilation, valueOf: (option: CompilerOption) => number | undefined) => Implied;

const accurate = (value: boolean): Implied => ({ value, fallback: 'the more accurate value' });
const FLUSHING = 'preserve-sign,preserve-sign';

/** Bodies are decoded one by one, and only as far as they are asked for. */
function* instructionsOf({ kernel }: Compilation): Generator<Instruction> {
  for (const each of kernel.functions) yield* each.instructions;
}

/** A triple can name it too: amdgpu9.0a is gfx90a, and amdgpu9.4 is gfx9-4-generic. */
function processorOf(compilation: Compilation): string {
  const [, major, minor = ''] = /^amdgpu(\d+)(?:\.(\w+))?-/.exec(compilation.kernel.triple) ?? [];
  const named = minor.length > 1 ? `gfx${major}${minor}` : `gfx${major}${minor && `-${minor}`}-generic`;
  return compilation.get('target-cpu') ?? named;
}

/** No attribute has stood for all of unsafe math since clang 16, so the instructions must tell. */
function hasUnsafeMath(compilation: Compilation): boolean {
  if (compilation.isOn('unsafe-fp-math')) return true;
  if (!compilation.isOn('no-signed-zeros-fp-math')) return false;
  for (const { fastMath } of instructionsOf(compilation)) {
    if (fastMath.includes('reassoc') && fastMath.includes('afn')) return true;
  }
  return false;
}

/** Since clang 23, only the parameters and results show it. */
function hasFiniteMath(compilation: Compilation): boolean {
  if (compilation.isOn('no-nans-fp-math') && compilation.isOn('no-infs-fp-math')) return true;
  return compilation.kernel.functions.some(({ attributes }) =>
    attributes.entries.some(({ attribute: { name, value } }) => name === 'nofpclass' && Number(value) === NOT_FINITE),
  );
}

/** Of the options that make math unsafe, only OpenCL's own also enable `mad`, and every driver heeds those. */
function relaxation(compilation: Compilation, isShown: boolean): Implied {
  const { isOpenCl, release } = compilation;
  if (!isShown) return { value: false };
  if (!isOpenCl || !hasUnsafeMath(compilation)) return accurate(false);
  if (compilation.isOn('less-precise-fpmad')) return { value: true };
  return release < ClangSince.OpenClHeedsFastMath ? { value: false } : accurate(false);
}

/** The options that the driver heeds flush floats alone. -fdenormal-fp-math flushes every type, and hides them. */
const flushesDenormals: Reader = ({ denormals }) => {
  if (floatModeOf(denormals) !== FLUSHING) return { value: false };
  return resolveMode(denormals.general) === FLUSHING ? accurate(false) : { value: true };
};

const hasWideWaves: Reader = (compilation, valueOf) => {
  const [isWide, isNarrow] = ['+wavefrontsize64', '+wavefrontsize32'].map((name) => compilation.hasFeature(name));
  const processor = valueOf('Processor');
  return { value: isWide || isNarrow ? isWide : processor && processor < FIRST_NARROW_WAVES };
};

const codeObjectVersion: Reader = ({ kernel, release }) => {
  const flag = CODE_OBJECT_FLAGS.map((name) => kernel.getModuleFlag(name)).find(Boolean);
  if (typeof flag?.value === 'number') return { value: flag.value };
  const [, value] = CODE_OBJECT_DEFAULTS.find(([since]) => release >= since) ?? [];
  return { value, fallback: release >= ClangSince.CodeObjectFlag ? "clang's default" : undefined };
};

/** Unless they must be correctly rounded, clang gives a float's division and square root an error bound. */
const hasExactSqrt: Reader = (compilation) => {
  let found = accurate(true);
  for (const instruction of instructionsOf(compilation)) {
    if (instruction.type.scalar !== compilation.kernel.types.float) continue;
    const isSqrt = instruction instanceof CallInstruction && /^(_Z4sqrt|llvm\.sqrt\.)/.test(instruction.callee.name);
    if (instruction.opcode !== 'fdiv' && !isSqrt) continue;
    if (instruction.metadata.get('fpmath')) return { value: false };
    if (!isSqrt || compilation.release >= ClangSince.BoundedSqrt) found = { value: true };
  }
  return found;
};

export const OPTION_READERS: Readonly<Record<CompilerOption, Reader>> = {
  Processor: (compilation) => ({ value: processorNumberOf(processorOf(compilation)) }),
  CodeObjectVersion: codeObjectVersion,
  WideWaves: hasWideWaves,
  WaveSizeLog2: (_, valueOf) => ({ value: [5, 6][valueOf('WideWaves') ?? -1] }),
  FiniteMath: (compilation) => relaxation(compilation, hasFiniteMath(compilation)),
  UnsafeMath: (compilation) => relaxation(compilation, hasUnsafeMath(compilation)),
  FlushedDenormals: flushesDenormals,
  ExactSqrt: hasExactSqrt,
};
