// The constants that ROCm's libraries read, and the values that clang's driver would give them.
import { CallInstruction } from '../ir/call.js';
import type { Instruction } from '../ir/instruction.js';
import type { Compilation } from './compilation.js';

export const ROCM_PREFIX = '__oclc_';

/** Without a value, the kernel does not tell and clang has no default. */
export interface Derived {
  readonly value: number | boolean | undefined;
  readonly isDefault?: boolean;
}

/** `valueOf` gives another constant's value, whether that is set or derived. */
type Derive = (compilation: Compilation, valueOf: (flag: string) => number | undefined) => Derived;

const GENERIC_TARGETS: Readonly<Record<string, string>> = {
  'gfx9-generic': 'gfx900',
  'gfx9-4-generic': 'gfx942',
  'gfx10-1-generic': 'gfx1010',
  'gfx10-3-generic': 'gfx1030',
  'gfx11-generic': 'gfx1103',
  'gfx12-generic': 'gfx1200',
};

/** 1000 x major + 100 x minor + stepping, of a processor or a target id such as gfx90a:xnack-. */
export function isaNumberOf(target = ''): number | undefined {
  const [processor] = target.split(':');
  const parts = /^gfx(\d{2,3})([\da-f])$/.exec(GENERIC_TARGETS[processor] ?? processor);
  return parts ? 100 * Number(parts[1]) + parseInt(parts[2], 16) : undefined;
}

/** Bodies are decoded one by one, and only as far as they are asked for. */
function* instructionsOf({ kernel }: Compilation): Generator<Instruction> {
  for (const each of kernel.functions) yield* each.instructions;
}

const isOn = (compilation: Compilation, attribute: string) => compilation.get(attribute) === 'true';

/** No attribute has stood for all of unsafe math since clang 16, so the instructions must tell. */
function hasUnsafeMath(compilation: Compilation): boolean {
  if (isOn(compilation, 'unsafe-fp-math')) return true;
  if (!isOn(compilation, 'no-signed-zeros-fp-math')) return false;
  for (const { fastMath } of instructionsOf(compilation)) {
    if (fastMath.includes('reassoc') && fastMath.includes('afn')) return true;
  }
  return false;
}

/** Before 22, the driver heeded only the -cl- options for OpenCL. Those, unlike -ffast-math, also enable `mad`. */
function ignoresFastMath(compilation: Compilation): boolean {
  const { isOpenCl, release } = compilation;
  return isOpenCl && release < 22 && !isOn(compilation, 'less-precise-fpmad') && hasUnsafeMath(compilation);
}

const hasWideWaves: Derive = (compilation, valueOf) => {
  const [isWide, isNarrow] = ['+wavefrontsize64', '+wavefrontsize32'].map((name) => compilation.hasFeature(name));
  const isa = valueOf('__oclc_ISA_version');
  return { value: isWide || isNarrow ? isWide : isa && isa < 10000 };
};

const abiVersion: Derive = ({ kernel, release }) => {
  const flag = kernel.getModuleFlag('amdhsa_code_object_version') ?? kernel.getModuleFlag('amdgpu_code_object_version');
  if (typeof flag?.value === 'number') return { value: flag.value };
  // Before 16, clang wrote no flag for its default.
  return { value: release < 18 ? 400 : release < 21 ? 500 : 600, isDefault: release >= 16 };
};

/** Unless they must be correctly rounded, clang gives a float's division an error bound, and since 18 its `sqrt` too. */
const roundsSqrtCorrectly: Derive = (compilation) => {
  let found: Derived = { value: !compilation.isOpenCl, isDefault: true };
  for (const instruction of instructionsOf(compilation)) {
    if (instruction.type.scalar !== compilation.kernel.types.float) continue;
    const isSqrt = instruction instanceof CallInstruction && instruction.callee.name.startsWith('_Z4sqrt');
    if (instruction.opcode !== 'fdiv' && !(isSqrt && compilation.release >= 18)) continue;
    if (instruction.metadata.get('fpmath')) return { value: false };
    found = { value: true };
  }
  return found;
};

export type RocmFlagKind = 'bool' | 'isa' | 'abi' | 'log2';

export const ROCM_FLAGS: Readonly<Record<string, readonly [kind: RocmFlagKind, derive: Derive]>> = {
  __oclc_ISA_version: ['isa', (compilation) => ({ value: isaNumberOf(compilation.get('target-cpu')) })],
  __oclc_ABI_version: ['abi', abiVersion],
  __oclc_wavefrontsize64: ['bool', hasWideWaves],
  __oclc_wavefrontsize_log2: ['log2', (_, valueOf) => ({ value: [5, 6][valueOf('__oclc_wavefrontsize64') ?? -1] })],
  __oclc_finite_only_opt: [
    'bool',
    (compilation) => ({
      value:
        ['no-nans-fp-math', 'no-infs-fp-math'].every((name) => isOn(compilation, name)) &&
        !ignoresFastMath(compilation),
    }),
  ],
  __oclc_daz_opt: ['bool', ({ floatDenormals }) => ({ value: floatDenormals === 'preserve-sign,preserve-sign' })],
  __oclc_unsafe_math_opt: [
    'bool',
    (compilation) => ({ value: hasUnsafeMath(compilation) && !ignoresFastMath(compilation) }),
  ],
  __oclc_correctly_rounded_sqrt32: ['bool', roundsSqrtCorrectly],
};
