// A compiler's one step: pick the accuracy variants, link what is then needed, and resolve the flags.
import { type Diagnostic, usageError } from '../base/diagnostics.js';
import { type ByteSource, sourceOfBytes } from '../base/byte-source.js';
import { moduleOf } from '../ir/module.js';
import type { LinkResult } from '../link/result.js';
import { checkUndefined, describeUndefined, linkKernel, type LinkSettings } from '../link/link.js';
import type { OpenLibrary } from '../core/open-library.js';
import { type AccuracyResult, distinctWarnings } from './accuracy-report.js';
import { rulesOf } from './accuracy-table.js';
import { applyAccuracy } from './accuracy.js';
import { flagsReadBy } from './flag-readers.js';
import { type FlagPreset, type FlagValue, flagValuesOf, type GivenFlags } from './flag-values.js';
import { otherFlagsAmong, setFlags } from './flags.js';

interface Settings extends LinkSettings, GivenFlags {
  readonly accuracy?: boolean;
  readonly table?: unknown;
  readonly flags?: FlagPreset;
}

function withAccuracy(file: string, linked: LinkResult, { rewrites, warnings }: AccuracyResult): LinkResult {
  const variants = new Set(rewrites.map(({ to }) => to));
  const missing = linked.undefined
    .filter(({ name }) => variants.has(name))
    .map((variant): Diagnostic => {
      const message = `${file}: no library has the accuracy variant ${describeUndefined(variant)}`;
      return { code: 'accuracy-missing-variant', message, file, symbol: variant.name };
    });
  return { ...linked, warnings: [...distinctWarnings(warnings), ...missing, ...linked.warnings] };
}

function withFlags(file: string, linked: LinkResult, values: ReadonlyMap<string, FlagValue>): LinkResult {
  const module = moduleOf(sourceOfBytes(file, linked.bitcode));
  const resolved = new Set(setFlags(module, values).map(({ name }) => name));
  if (resolved.size === 0) return linked;
  const warnings = linked.warnings.filter(
    ({ code, symbol = '' }) => code !== 'duplicate-definition' || !resolved.has(symbol),
  );
  const left = linked.undefined.filter(({ name }) => !resolved.has(name));
  return { ...linked, bitcode: module.write(), undefined: left, warnings };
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
  const rewritten = accuracy && applyAccuracy(file, rulesOf(table));
  const kernel = rewritten ? sourceOfBytes(file.name, rewritten.bitcode) : file;
  // The flags are undefined until they are resolved.
  let linked = linkKernel(kernel, libraries, { ...settings, noUndefined: false });
  if (rewritten) linked = withAccuracy(file.name, linked, rewritten);
  if (flagValues) linked = withFlags(file.name, linked, flagValues);
  checkUndefined(file.name, linked.undefined, settings);
  return linked;
}
