// A stub stands in for a library in clang's own link, and so learns what clang would have done to that library.
//
//   declare void @bifpack.stub.ocml.bifbc() "denormal-fp-math"="dynamic,dynamic"
//   @0 = appending global [1 x { ptr, ptr }] [{ ptr @bifpack.stub.ocml.bifbc, ptr @__oclc_daz_opt }], section "llvm.metadata"
//
// The declaration is the probe: it receives the attributes of builtins. The array is the anchor: a linker always takes
// it, so the driver's files define its constants, and clang cannot internalize it, since it has no name. It is not
// `llvm.compiler.used`, whose element type differs between languages and releases. stubs.hpp reads stubs in C++.
import type { Attributes } from '../ir/attributes.js';
import { GlobalVariable } from '../ir/global.js';
import { emptyModule, type Module } from '../ir/module.js';
import { NAMES } from '../rules/clang.js';
import type { FlagValue } from './flag-values.js';

/** The oldest release that the plugin is built for. */
const STUB_RELEASE = 14;

export interface StubModel {
  readonly triple: string;
  readonly dataLayout: string;
  /** The file name of the library's package. */
  readonly package: string;
  /** The integer constants that the library leaves to others. */
  readonly constants: readonly GlobalVariable[];
}

export function writeStub({ triple, dataLayout, constants, package: file }: StubModel): Uint8Array {
  const stub = emptyModule(STUB_RELEASE, triple, dataLayout, '');
  const { types } = stub;
  const probe = stub.addFunction(NAMES.ProbePrefix + file, types.function(types.void, []));
  probe.attributes = probe.attributes.withString('function', NAMES.Denormals, 'dynamic,dynamic');
  const declared = constants.map(({ name, valueType, type }) =>
    stub.addVariable(name, types.integer(valueType.width), { isConstant: true, addressSpace: type.addressSpace }),
  );
  const held = [probe, ...declared];
  const entry = stub.constants.aggregate(types.struct(held.map(({ type }) => type)), held);
  const initializer = stub.constants.aggregate(types.array(entry.type, 1), [entry]);
  const anchor = stub.addVariable('anchor', initializer.type, { linkage: 'appending', initializer });
  anchor.section = 'llvm.metadata';
  anchor.name = '';
  return stub.write();
}

export interface Probed {
  readonly attributes: Attributes;
  /** The constants that the driver chose. */
  readonly values: Map<string, FlagValue>;
}

/** Removes the stubs. A constant of theirs that the kernel reads too becomes a declaration, to which imports can bind. */
export function takeStubs(kernel: Module): Probed | undefined {
  const probes = kernel.functions.filter(
    ({ name, isDeclaration }) => isDeclaration && name.startsWith(NAMES.ProbePrefix),
  );
  if (probes.length === 0) return undefined;
  const probed: Probed = { attributes: probes[0].attributes, values: new Map() };
  const anchors = probes.flatMap(({ users }) => users).filter((user) => user instanceof GlobalVariable);
  const held = new Set(anchors.flatMap(({ initializer }) => [...(initializer?.globals ?? [])]));
  const constants = [...held].filter((global) => global instanceof GlobalVariable);
  for (const global of [...anchors, ...probes]) global.erase();
  for (const constant of constants) {
    const value = constant.linkage === 'internal' ? constant.initializer?.unsigned : undefined;
    // A second link of the same stubs, as under -save-temps, gives the first one's constants a suffix.
    const isRenamed = constant.name.includes('.');
    if (value !== undefined && !isRenamed) probed.values.set(constant.name, { value, isFloat: false });
    if (constant.users.length === 0 && (value !== undefined || constant.isDeclaration)) constant.erase();
    else if (value !== undefined && !isRenamed)
      Object.assign(constant, { initializer: undefined, linkage: 'external' });
  }
  return probed;
}
