// The options that a kernel was compiled with, read back from its functions, and given to imports as clang's
// -mlink-builtin-bitcode gives them. compilation.hpp does the same for the C++ loader.
import { ClangSince } from '../abi/releases.js';
import type { AttributeRule, FunctionAttributes } from '../core/function-attributes.js';
import { ATTRIBUTE_KINDS } from '../ir/attribute-kinds.js';
import type { Attribute, Attributes } from '../ir/attributes.js';
import type { Module } from '../ir/module.js';
import { INHERITED_KINDS, INHERITED_STRINGS, NAMES, PROCESSOR_STRINGS, SIZE_KINDS } from '../rules/clang.js';
import { type Denormals, denormalsOfEnvironment, environmentOf, mergeDenormals } from './denormals.js';

const kindOf = (name: string) => ATTRIBUTE_KINDS.findIndex((kind) => kind.name === name) + 1;

const DENORMAL_NAMES: readonly string[] = [NAMES.Denormals, NAMES.FloatDenormals, NAMES.DenormalEnvironment];
const TARGET_STRINGS: readonly string[] = [NAMES.Features, ...PROCESSOR_STRINGS];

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
  const declared = functions.filter((each) => each.isDeclaration && each.attributes.get('function', NAMES.MarkOfClang));
  const models = declared.length > 0 ? declared : functions.filter((each) => !each.isDeclaration);
  return [...new Set(models.map(({ attributes }) => attributes))];
}

/** The attributes that clang would have given a builtin, as far as the kernel's own functions show them. */
function sharedBy(models: readonly Attributes[], canThrow: boolean): Attribute[] {
  const names = [...INHERITED_KINDS, ...INHERITED_STRINGS, ...DENORMAL_NAMES, ...TARGET_STRINGS];
  const shared = names.flatMap((name) => {
    const held = models.map((model) => model.get('function', name));
    const first = held.find(Boolean);
    const isShared = held.every((each) => each && each.value === first?.value);
    return first && (isShared || TARGET_STRINGS.includes(name)) ? first : [];
  });
  // Only GPU languages cannot throw at all.
  const isGpu = !canThrow && shared.some(({ name }) => name === 'convergent');
  return shared.filter(({ name }) => isGpu || name !== 'nounwind');
}

function takeDenormals(strings: Map<string, string>, environment: number | undefined): Denormals {
  const [general, floats] = [strings.get(NAMES.Denormals), strings.get(NAMES.FloatDenormals)];
  for (const name of DENORMAL_NAMES) strings.delete(name);
  return environment === undefined ? { general, floats } : denormalsOfEnvironment(environment);
}

export class Compilation implements AttributeRule {
  /** clang's major version. */
  readonly release: number;
  readonly isOpenCl: boolean;
  readonly denormals: Denormals;
  readonly key: string;
  readonly #kinds: string[];
  readonly #strings: Map<string, string>;

  /** @param probed what clang gave to a stub's probe, which leaves nothing to guess */
  constructor(
    readonly kernel: Module,
    probed?: Attributes,
  ) {
    const lists = kernel.namedMetadata;
    const ident = lists.get('llvm.ident')?.[0]?.operands[0]?.text ?? '';
    this.release = Number(/clang version (\d+)\./.exec(ident)?.[1] ?? kernel.llvm);
    this.isOpenCl = lists.has('opencl.ocl.version');
    const given =
      probed?.at('function') ??
      sharedBy(modelsIn(kernel), this.isOpenCl && this.release < ClangSince.OpenClCannotThrow);
    this.#kinds = given.flatMap(({ name, value }) => (value === undefined ? name : []));
    this.#strings = new Map(given.flatMap(({ name, isString, value }) => (isString ? [[name, String(value)]] : [])));
    // These releases know no such mode, so it is the probe's own.
    if (this.release < ClangSince.MergedModes && this.get(NAMES.Denormals)?.includes('dynamic'))
      this.#strings.delete(NAMES.Denormals);
    const environment = given.find(({ name }) => name === NAMES.DenormalEnvironment);
    this.denormals = takeDenormals(this.#strings, environment && Number(environment.value));
    this.key = JSON.stringify([this.release, kernel.llvm, this.denormals, ...this.#kinds, ...this.#strings]);
  }

  /** A string attribute's value. */
  get(name: string): string | undefined {
    return this.#strings.get(name);
  }

  isOn(name: string): boolean {
    return this.get(name) === 'true';
  }

  hasFeature(feature: string): boolean {
    return this.get(NAMES.Features)?.split(',').includes(feature) ?? false;
  }

  edit(attributes: FunctionAttributes): void {
    const { kinds, strings } = attributes;
    const isUnoptimised = kinds.has(kindOf('optnone'));
    for (const name of this.#kinds) if (!isUnoptimised || !SIZE_KINDS.includes(name)) kinds.add(kindOf(name));
    const features = mergeFeatures(strings.get(NAMES.Features), this.get(NAMES.Features));
    for (const [name, value] of this.#strings) {
      const isGiven = PROCESSOR_STRINGS.includes(name)
        ? this.release >= ClangSince.MergedModes
        : name !== NAMES.Features;
      if (isGiven) strings.set(name, value);
    }
    if (features && this.release >= ClangSince.MergedFeatures) strings.set(NAMES.Features, features);
    const merged = mergeDenormals(takeDenormals(strings, attributes.denormalEnvironment), this.denormals, this.release);
    const isNumber = this.kernel.llvm >= ClangSince.DenormalEnvironment;
    attributes.denormalEnvironment = isNumber ? environmentOf(merged) : undefined;
    if (merged.general && !isNumber) strings.set(NAMES.Denormals, merged.general);
    if (merged.floats && !isNumber) strings.set(NAMES.FloatDenormals, merged.floats);
  }
}
