// The passes of a link: pick the accuracy variants before it, link as builtins, and resolve the flags after it.
import type { Diagnostic } from '../base/diagnostics.js';
import { Module } from '../ir/module.js';
import type { BegunPass, LinkPass, PassInputs } from '../link/pass.js';
import { describeUndefined } from '../link/result.js';
import { distinctWarnings } from './accuracy-report.js';
import { rulesOf } from './accuracy-table.js';
import { rewriteCalls } from './accuracy.js';
import { Compilation } from './compilation.js';
import { deriveFlags } from './derived-flags.js';
import { flagsReadBy } from './flag-readers.js';
import { type FlagPreset, type FlagValue, flagValuesOf, type GivenFlags } from './flag-values.js';
import { otherFlagsAmong, setLinkedFlags } from './flags.js';
import { takeStubs } from './stubs.js';

export interface PassSettings extends GivenFlags {
  readonly asBuiltins?: boolean;
  readonly accuracy?: boolean;
  readonly table?: unknown;
  readonly flags?: FlagPreset;
}

function accuracyPass(table: unknown): LinkPass {
  const rules = rulesOf(table);
  return ({ file, kernel }) => {
    const module = new Module(kernel);
    const { rewrites, warnings } = rewriteCalls(module, file, rules);
    module.store.globals.save();
    const variants = new Set(rewrites.map(({ to }) => to));
    return {
      hasEditedKernel: rewrites.length > 0,
      finish(_, left) {
        const missing = left
          .filter(({ name }) => variants.has(name))
          .map((variant): Diagnostic => {
            const message = `${file.name}: no library has the accuracy variant ${describeUndefined(variant)}`;
            return { code: 'accuracy-missing-variant', message, file: file.name, symbol: variant.name };
          });
        return { initialized: [], warnings: [...distinctWarnings(warnings), ...missing] };
      },
    };
  };
}

const setsFlags = ({ flags, set, values }: PassSettings) => (flags ?? set ?? values) !== undefined;

function givenValues(settings: PassSettings, { kernel, libraries }: PassInputs): Map<string, FlagValue> {
  if (!setsFlags(settings)) return new Map();
  // A setting is right if any library has the flag, whether or not this kernel reaches it.
  return flagValuesOf(settings.flags, settings, (name) => {
    const read = libraries.flatMap((library) => flagsReadBy(library, name)).map(({ variable }) => variable);
    return otherFlagsAmong([...new Module(kernel).variables, ...read], name);
  });
}

function beginFlags(given: ReadonlyMap<string, FlagValue>, { file }: PassInputs): BegunPass {
  return {
    hasEditedKernel: false,
    finish: (link) => ({ initialized: setLinkedFlags(link, given, file.name, false), warnings: [] }),
  };
}

function beginBuiltins(given: ReadonlyMap<string, FlagValue>, { file, kernel }: PassInputs): BegunPass {
  const module = new Module(kernel);
  const probed = takeStubs(module);
  const compilation = new Compilation(module, probed?.attributes);
  module.store.globals.save();
  return {
    hasEditedKernel: probed !== undefined,
    internalizes: true,
    attributeRule: compilation,
    finish(link) {
      const { values, notes } = probed ? { ...probed, notes: [] } : deriveFlags(compilation, link.variables(), given);
      return { initialized: setLinkedFlags(link, new Map([...values, ...given]), file.name, true), warnings: notes };
    },
  };
}

/** Those that the settings ask for, in order. */
export function linkPasses(settings: PassSettings): LinkPass[] {
  const passes = settings.accuracy ? [accuracyPass(settings.table)] : [];
  const begin = settings.asBuiltins ? beginBuiltins : beginFlags;
  if (settings.asBuiltins || setsFlags(settings)) passes.push((inputs) => begin(givenValues(settings, inputs), inputs));
  return passes;
}
