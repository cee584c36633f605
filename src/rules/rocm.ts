// The constants that ROCm's libraries read, and for which clang's driver picks an oclc_*.bc file.
import type { Vendor } from './vendor.js';

export const ROCM: Vendor = {
  prefix: '__oclc_',
  flags: {
    ISA_version: { kind: 'Processor', follows: 'Processor' },
    ABI_version: { kind: 'CodeObjectVersion', follows: 'CodeObjectVersion' },
    wavefrontsize64: { kind: 'Boolean', follows: 'WideWaves' },
    wavefrontsize_log2: { kind: 'WaveSizeLog2', follows: 'WaveSizeLog2' },
    finite_only_opt: { kind: 'Boolean', follows: 'FiniteMath' },
    daz_opt: { kind: 'Boolean', follows: 'FlushedDenormals' },
    unsafe_math_opt: { kind: 'Boolean', follows: 'UnsafeMath' },
    correctly_rounded_sqrt32: { kind: 'Boolean', follows: 'ExactSqrt' },
  },
  driver: { option: '--rocm-device-lib-path', marks: ['ocml.bc', 'ockl.bc'], linkedWhole: ['asanrtl.bc'] },
};

/** The processor whose number the libraries take for each generic target. */
export const GENERIC_TARGETS: Readonly<Record<string, string>> = {
  'gfx9-generic': 'gfx900',
  'gfx9-4-generic': 'gfx942',
  'gfx10-1-generic': 'gfx1010',
  'gfx10-3-generic': 'gfx1030',
  'gfx11-generic': 'gfx1103',
  'gfx11-7-generic': 'gfx1170',
  'gfx12-generic': 'gfx1200',
  'gfx12-5-generic': 'gfx1250',
  'gfx13-generic': 'gfx1310',
};

/** The number of the first processor whose waves have 32 lanes by default. */
export const FIRST_NARROW_WAVES = 10000;

/** The module flags that hold the code object's version, the newer one first. */
export const CODE_OBJECT_FLAGS = ['amdhsa_code_object_version', 'amdgpu_code_object_version'];

/** clang's default version of the code object, from each release on. The newest comes first. */
export const CODE_OBJECT_DEFAULTS: readonly (readonly [release: number, version: number])[] = [
  [21, 600],
  [18, 500],
  [0, 400],
];
