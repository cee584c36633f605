// The files of a folder that stands in for clang's device libraries.
import { GlobalKind } from '../abi/bitcode.js';
import { NONE, View } from '../abi/symbols.js';
import { type ByteSource, read } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { OpenLibrary } from '../core/open-library.js';
import { readContents } from '../formats/contents.js';
import { NAMES } from '../rules/clang.js';
import type { Vendor } from '../rules/vendor.js';
import { VENDORS } from '../rules/vendors.js';
import { flagsReadBy } from './flag-readers.js';
import { writeStub } from './stubs.js';

export const CONFIG_FILE = 'clang.cfg';

export type Driver = NonNullable<Vendor['driver']>;

export interface DropinLibrary {
  /** Its file name, without the extension. */
  readonly stem: string;
  readonly source: ByteSource;
  /** Without one, the library stands for one -mlink-builtin-bitcode. */
  readonly driver: Driver | undefined;
}

/** How clang's driver is told of a folder that has these files. */
export function driverOf(folder: string, names: readonly string[]): Driver {
  const drivers = VENDORS.flatMap(({ driver }) => driver ?? []);
  const found = drivers.find(({ marks }) => marks.every((mark) => names.includes(mark)));
  if (found) return found;
  const wanted = drivers.map(({ marks }) => marks.join(' and ')).join(', or with ');
  throw fileError('not-a-library-folder', folder, `name a folder with ${wanted}, or else a module in it`);
}

/** A library that has functions becomes a package and its stub. Any other stays as it is. */
function standInsFor({ stem, source }: DropinLibrary, library: OpenLibrary, pack: Pack): [string, Uint8Array][] {
  const { catalog, facts } = library;
  const functions = Array.from({ length: catalog.count }, (_, symbol) => symbol).filter(
    (symbol) => catalog.kind(symbol) === GlobalKind.Function,
  );
  if (functions.some((symbol) => catalog.name(symbol).startsWith(NAMES.ProbePrefix)))
    throw fileError('not-a-library-folder', source.name, 'this is a stub; name the libraries that it was made from');
  if (functions.every((symbol) => !catalog.isDefined(symbol))) return [[`${stem}.bc`, read(source)]];
  const constants = flagsReadBy(library)
    .map(({ variable }) => variable)
    .filter(({ isDeclaration, valueType }) => isDeclaration && valueType.kind === 'integer');
  const name = `${stem}.bifbc`;
  return [
    [name, pack(source)],
    [`${stem}.bc`, writeStub({ ...facts.targets[64], package: name, constants })],
  ];
}

/** libclc for amdhsa is all of OpenCL's library, and the driver would look for ROCm's beside it. */
function replacesDriversLibraries(library: OpenLibrary): boolean {
  const { catalog, facts } = library;
  const symbol = catalog.find('_Z13get_global_idj', View.Wide);
  const isOpenCl = symbol !== NONE && catalog.isDefined(symbol);
  return isOpenCl && facts.targets[64].triple.includes('amdhsa') && flagsReadBy(library).length === 0;
}

type Pack = (library: ByteSource) => Uint8Array;

const inFolder = (name: string) => `"<CFGDIR>/${name.replace(/["\\]/g, '\\$&')}"`;

/** All but the plugin, by name. */
export function dropinFiles(libraries: readonly DropinLibrary[], pack: Pack): [string, Uint8Array | string][] {
  const options = new Set([`-fpass-plugin=${inFolder(NAMES.DropinPlugin)}`]);
  const files = libraries.flatMap((each): [string, Uint8Array][] => {
    const [name, { driver }] = [`${each.stem}.bc`, each];
    if (driver) options.add(`${driver.option}=<CFGDIR>`);
    if (driver?.linkedWhole.includes(name)) return [[name, read(each.source)]];
    const library = new OpenLibrary(readContents(each.source));
    try {
      if (!driver) options.add(`-Xclang -mlink-builtin-bitcode -Xclang ${inFolder(name)}`);
      if (!libraries.some((any) => any.driver) && replacesDriversLibraries(library)) options.add('-nogpulib');
      return standInsFor(each, library, pack);
    } finally {
      library.close();
    }
  });
  return [...files, [CONFIG_FILE, ['# Written by `bifpack dropin`.', ...options, ''].join('\n')]];
}
