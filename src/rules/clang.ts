// What clang's -mlink-builtin-bitcode gives to builtins. `ClangSince` has what changed between releases.

const words = (text: string) => text.trim().split(/\s+/);

/** The attributes that stand for options of a compilation: first LLVM's own, then strings. */
export const INHERITED_KINDS = words(`
  convergent minsize noimplicitfloat noredzone nounwind null_pointer_is_valid optsize speculative_load_hardening`);
export const INHERITED_STRINGS = words(`
  approx-func-fp-math backchain frame-pointer indirect-tls-seg-refs less-precise-fpmad no-infs-fp-math no-nans-fp-math
  no-signed-zeros-fp-math no-trapping-math prefer-vector-width reciprocal-estimates save-reg-params split-stack
  stack-protector-buffer-size stackrealign unsafe-fp-math use-soft-float zero-call-used-regs`);

/** An `optnone` function does not get these. */
export const SIZE_KINDS = ['minsize', 'optsize'];
export const PROCESSOR_STRINGS = ['target-cpu', 'tune-cpu'];

/** By their numbers in `denormal_fpenv`, where each takes two bits: output and input, then the same for floats. */
export const DENORMAL_MODES = ['ieee', 'preserve-sign', 'positive-zero', 'dynamic'];

/** The bits of `nofpclass(nan inf)`. */
export const NOT_FINITE = 0x207;

export const NAMES = {
  Features: 'target-features',
  Denormals: 'denormal-fp-math',
  FloatDenormals: 'denormal-fp-math-f32',
  DenormalEnvironment: 'denormal_fpenv',
  /** clang gives this to every function that it writes, but for those of its runtime. */
  MarkOfClang: 'stack-protector-buffer-size',
  /** Starts the name of a stub's probe. The rest is the file name of its package. */
  ProbePrefix: 'bifpack.stub.',
  /** A plugin of this name takes its packages from the stubs, and from its own folder. */
  DropinPlugin: 'bifpack-dropin.so',
} as const;
