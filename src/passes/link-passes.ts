// A compiler's one step: pick the accuracy variants, link what is then needed, and resolve the flags.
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
import { flagsReadBy } from './flag-readers.js';
import { type FlagPreset, flagValuesOf, type GivenFlags } from './flag-values.js';
import { otherFlagsAmong, setLinkedFlags } from './flags.js';

interface Settings extends LinkSettings, GivenFlags {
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
  const { accuracy, table, flags, set, values } = settings;
  if (table !== undefined && !accuracy) throw usageError('--table needs --accuracy');
  const setsFlags = (flags ?? set ?? values) !== undefined;
  if (!accuracy && !setsFlags) return linkKernel(file, libraries, settings);

  // A setting is right if any library has the flag, whether or not this kernel reaches it.
  const otherFlags = () =>
    otherFlagsAmong([...moduleOf(file).variables, ...libraries.flatMap(flagsReadBy).map(({ variable }) => variable)]);
  const flagValues = setsFlags && flagValuesOf(flags ?? 'vc', settings, otherFlags);
  let rewritten: Rewritten | undefined;
  let resolved: string[] = [];
  const editKernel = (editor: Editor) => {
    const kernel = new Module(editor);
    rewritten = rewriteCalls(kernel, file, rulesOf(table));
    kernel.store.globals.save();
    return rewritten.rewrites.length > 0;
  };
  const finishLink = (link: PreparedLink) =>
    !!flagValues && (resolved = setLinkedFlags(link, flagValues, file.name)).length > 0;
  // The flags are undefined until they are resolved.
  let linked = linkKernel(
    file,
    libraries,
    { ...settings, noUndefined: false },
    { editKernel: accuracy ? editKernel : undefined, finishLink },
  );
  if (rewritten) linked = withAccuracy(file.name, linked, rewritten);
  const warnings = linked.warnings.filter(
    ({ code, symbol = '' }) => code !== 'duplicate-definition' || !resolved.includes(symbol),
  );
  linked = { ...linked, warnings, undefined: linked.undefined.filter(({ name }) => !resolved.includes(name)) };
  checkUndefined(file.name, linked.undefined, settings);
  return linked;
}
