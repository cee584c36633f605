// A compiler's one step: pick the accuracy variants, link what is then needed, as builtins or not, and resolve the flags.
import { type Diagnostic, usageError } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import type { Editor } from '../core/editing.js';
import type { PreparedLink } from '../core/linker.js';
import { Module, moduleOf } from '../ir/module.js';
import type { LinkResult } from '../link/result.js';
import { checkUndefined, describeUndefined, linkKernel, type LinkSettings } from '../link/link.js';
import type { OpenLibrary } from '../core/open-library.js';
import { type AccuracyResult, distinctWarnings } from './accuracy-report.js';
import { rulesOf } from './accuracy-table.js';
import { rewriteCalls } from './accuracy.js';
import { Compilation } from './compilation.js';
import { deriveFlags } from './derived-flags.js';
import { flagsReadBy } from './flag-readers.js';
import { type FlagPreset, type FlagValue, flagValuesOf, type GivenFlags } from './flag-values.js';
import { otherFlagsAmong, setLinkedFlags } from './flags.js';
import { type Probed, takeStubs } from './stubs.js';

interface Settings extends LinkSettings, GivenFlags {
  readonly asBuiltins?: boolean;
  readonly accuracy?: boolean;
  readonly table?: unknown;
  readonly flags?: FlagPreset;
}

type Rewritten = Omit<AccuracyResult, 'bitcode'>;

function withAccuracy(file: string, linked: LinkResult, { rewrites, warnings }: Rewritten): LinkResult {
  const variants = new Set(rewrites.map(({ to }) => to));
  const missing = linked.undefined
    .filter(({ name }) => variants.has(name))
    .map((variant): Diagnostic => {
      const message = `${file}: no library has the accuracy variant ${describeUndefined(variant)}`;
      return { code: 'accuracy-missing-variant', message, file, symbol: variant.name };
    });
  return { ...linked, warnings: [...distinctWarnings(warnings), ...missing, ...linked.warnings] };
}

export function linkWithPasses(file: ByteSource, libraries: readonly OpenLibrary[], settings: Settings): LinkResult {
  const { asBuiltins = false, accuracy, table, flags, set, values } = settings;
  if (table !== undefined && !accuracy) throw usageError('--table needs --accuracy');
  const setsFlags = (flags ?? set ?? values) !== undefined;
  if (!asBuiltins && !accuracy && !setsFlags) return linkKernel(file, libraries, settings);

  // A setting is right if any library has the flag, whether or not this kernel reaches it.
  const otherFlags = (name: string) => {
    const read = libraries.flatMap((library) => flagsReadBy(library, name)).map(({ variable }) => variable);
    return otherFlagsAmong([...moduleOf(file).variables, ...read], name);
  };
  const given = setsFlags ? flagValuesOf(flags, settings, otherFlags) : new Map<string, FlagValue>();
  let compilation: Compilation | undefined;
  let probed: Probed | undefined;
  let rewritten: Rewritten | undefined;
  let resolved: string[] = [];
  let notes: Diagnostic[] = [];
  const editKernel = (editor: Editor) => {
    const kernel = new Module(editor);
    if (asBuiltins) probed = takeStubs(kernel);
    if (asBuiltins) compilation = new Compilation(kernel, probed?.attributes);
    if (accuracy) rewritten = rewriteCalls(kernel, file, rulesOf(table));
    kernel.store.globals.save();
    return Boolean(probed ?? rewritten?.rewrites.length);
  };
  const finishLink = (link: PreparedLink) => {
    const derived = compilation && !probed ? deriveFlags(compilation, link.variables(), given) : undefined;
    notes = derived?.notes ?? [];
    resolved = setLinkedFlags(link, new Map([...((derived ?? probed)?.values ?? []), ...given]), file.name, asBuiltins);
    return resolved.length > 0;
  };
  // The flags are undefined until they are resolved.
  let linked = linkKernel(
    file,
    libraries,
    { ...settings, internalize: asBuiltins || settings.internalize, noUndefined: false },
    { editKernel: accuracy || asBuiltins ? editKernel : undefined, attributeRule: () => compilation, finishLink },
  );
  if (rewritten) linked = withAccuracy(file.name, linked, rewritten);
  const warnings = [...linked.warnings, ...notes].filter(
    ({ code, symbol = '' }) => code !== 'duplicate-definition' || !resolved.includes(symbol),
  );
  linked = { ...linked, warnings, undefined: linked.undefined.filter(({ name }) => !resolved.includes(name)) };
  checkUndefined(file.name, linked.undefined, settings);
  return linked;
}
