// The options that a kernel was compiled with, read back from its functions, and given to imports as clang's
// -mlink-builtin-bitcode gives them. docs/builtins.md states the rules, which the C++ loader follows too.
import type { AttributeRule, FunctionAttributes } from '../core/function-attributes.js';
import { ATTRIBUTE_KINDS } from '../ir/attribute-kinds.js';
import type { Attributes } from '../ir/attributes.js';
import type { Module } from '../ir/module.js';

const words = (text: string) => text.trim().split(/\s+/);
const kindOf = (name: string) => ATTRIBUTE_KINDS.findIndex((kind) => kind.name === name) + 1;

const INHERITED = words(`
  convergent minsize noimplicitfloat noredzone nounwind null_pointer_is_valid optsize speculative_load_hardening
  approx-func-fp-math backchain denormal-fp-math denormal-fp-math-f32 frame-pointer indirect-tls-seg-refs
  less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math no-trapping-math prefer-vector-width
  reciprocal-estimates save-reg-params split-stack stack-protector-buffer-size stackrealign unsafe-fp-math use-soft-float
  zero-call-used-regs`);
const [FEATURES, ...PROCESSORS] = ['target-features', 'target-cpu', 'tune-cpu'];
const [DENORMALS, FLOAT_DENORMALS] = ['denormal-fp-math', 'denormal-fp-math-f32'];
const DEFAULT_MODE = 'ieee,ieee';
/** clang gives this to every function that it writes, but for those of its runtime. */
const MARK_OF_CLANG = 'stack-protector-buffer-size';

const enum Since {
  OpenClCannotThrow = 16,
  MergedModes = 17,
  MergedFeatures = 18,
}

/** Spells a denormal mode in full, as "output,input", with the caller's in the place of each `dynamic`. */
function resolveMode(mode = '', callers = 'dynamic,dynamic'): string {
  const [output, input] = mode.split(',');
  const parts = [output || 'ieee', input || output || 'ieee'];
  return parts.map((part, at) => (part === 'dynamic' ? callers.split(',')[at] : part)).join();
}

/** Where both name a feature, the function's own word stands. */
function mergeFeatures(own = '', given = ''): string {
  const byName = new Map<string, string>();
  for (const feature of `${own},${given}`.split(',')) {
    if (feature && !byName.has(feature.slice(1))) byName.set(feature.slice(1), feature);
  }
  return [...byName.values()].sort().join();
}

/** clang's declarations show its options best: no pragma or optimisation has changed them. */
function modelsIn({ functions }: Module): Attributes[] {
  const declared = functions.filter((each) => each.isDeclaration && each.attributes.get('function', MARK_OF_CLANG));
  const models = declared.length > 0 ? declared : functions.filter((each) => !each.isDeclaration);
  return [...new Set(models.map(({ attributes }) => attributes))];
}

export class Compilation implements AttributeRule {
  /** clang's major version. */
  readonly release: number;
  readonly isOpenCl: boolean;
  readonly key: string;
  readonly #kinds = new Set<string>();
  readonly #strings = new Map<string, string>();

  constructor(readonly kernel: Module) {
    const lists = kernel.namedMetadata;
    const ident = lists.get('llvm.ident')?.[0]?.operands[0]?.text ?? '';
    this.release = Number(/clang version (\d+)\./.exec(ident)?.[1] ?? kernel.llvm);
    this.isOpenCl = lists.has('opencl.ocl.version');
    const models = modelsIn(kernel);
    for (const name of [...INHERITED, ...PROCESSORS, FEATURES]) {
      const held = models.map((model) => model.get('function', name));
      const first = held.find(Boolean);
      const isShared = held.every((each) => each && each.value === first?.value);
      if (!first || (INHERITED.includes(name) && !isShared)) continue;
      if (first.isString) this.#strings.set(name, String(first.value));
      else this.#kinds.add(name);
    }
    // Only GPU languages cannot throw at all.
    const isGpu = this.#kinds.has('convergent') && (!this.isOpenCl || this.release >= Since.OpenClCannotThrow);
    if (!isGpu) this.#kinds.delete('nounwind');
    this.key = JSON.stringify([this.release, ...this.#kinds, ...this.#strings]);
  }

  /** A string attribute's value. */
  get(name: string): string | undefined {
    return this.#strings.get(name);
  }

  hasFeature(feature: string): boolean {
    return this.get(FEATURES)?.split(',').includes(feature) ?? false;
  }

  get floatDenormals(): string {
    return resolveMode(this.get(FLOAT_DENORMALS) ?? this.get(DENORMALS));
  }

  edit({ kinds, strings }: FunctionAttributes): void {
    const isUnoptimised = kinds.has(kindOf('optnone'));
    for (const name of this.#kinds)
      if (!isUnoptimised || !['optsize', 'minsize'].includes(name)) kinds.add(kindOf(name));
    const merged = this.#merge(strings);
    for (const [name, value] of this.#strings) if (!merged.has(name)) strings.set(name, value);
    for (const [name, value] of merged) {
      if (value) strings.set(name, value);
      else strings.delete(name);
    }
  }

  /** The values of those that the compilation's do not simply replace. */
  #merge(own: ReadonlyMap<string, string>): Map<string, string | undefined> {
    const merged = new Map([FEATURES, ...PROCESSORS].map((name) => [name, own.get(name)]));
    if (this.release < Since.MergedModes) return merged;
    for (const name of PROCESSORS) merged.set(name, this.get(name) ?? own.get(name));
    const mode = resolveMode(own.get(DENORMALS), resolveMode(this.get(DENORMALS)));
    const floats = resolveMode(own.get(FLOAT_DENORMALS) ?? 'dynamic', this.floatDenormals);
    merged.set(DENORMALS, mode === DEFAULT_MODE ? undefined : mode);
    merged.set(FLOAT_DENORMALS, mode === DEFAULT_MODE && floats === DEFAULT_MODE ? undefined : floats);
    if (this.release >= Since.MergedFeatures)
      merged.set(FEATURES, mergeFeatures(own.get(FEATURES), this.get(FEATURES)));
    return merged;
  }
}
