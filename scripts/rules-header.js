// Writes the C++ loader's copy of src/rules and of the index's numbers. Build first; a test fails while the copy is stale.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { GlobalKind, Linkage } from '#internal/abi/bitcode.js';
import { ClangSince } from '#internal/abi/releases.js';
import * as symbols from '#internal/abi/symbols.js';
import { TAGS } from '#internal/formats/index-file.js';
import * as clang from '#internal/rules/clang.js';
import * as rocm from '#internal/rules/rocm.js';
import { COMPILER_OPTIONS, VALUE_KINDS } from '#internal/rules/vendor.js';
import { flagsOf, followsCompilation, VENDORS } from '#internal/rules/vendors.js';

export const HEADER_PATH = fileURLToPath(new URL('../native/include/bifpack/detail/rules.hpp', import.meta.url));

const quote = JSON.stringify;
const braces = (items) => `{${items.join(', ')}}`;
const array = (type, name, rows) => `constexpr ${type} ${name}[] = {\n${rows.map((row) => `  ${row},\n`).join('')}};`;
const texts = (name, words) =>
  array(
    'llvm::StringLiteral',
    name,
    words.map((word) => quote(word)),
  );
const constants = (type, table, spell = String) =>
  Object.entries(table)
    .map(([name, value]) => `constexpr ${type} ${name} = ${spell(value)};`)
    .join('\n');
const namespace = (name, ...parts) => `namespace ${name} {\n${parts.join('\n')}\n}`;

function flagRules() {
  const kinds = Object.values(VALUE_KINDS);
  const spellKind = ({ form, least, most, step, accepts }) =>
    braces([`Form::${form}`, least, most, step, quote(accepts)]);
  const spellFlag = ({ name, globals: [global, old = ''], kind, follows = 'None', wasInteger = false }) =>
    braces([quote(name), quote(global), quote(old), `kinds::${kind}`, `Option::${follows}`, wasInteger]);
  const spellVendor = (vendor) => braces([quote(vendor.prefix), followsCompilation(vendor)]);
  return [
    `enum class Form ${braces([...new Set(kinds.map(({ form }) => form))])};`,
    'struct Kind { Form form; int64_t least, most, step; llvm::StringLiteral accepts; };',
    namespace('kinds', constants('Kind', VALUE_KINDS, spellKind)),
    `enum class Option ${braces(['None', ...COMPILER_OPTIONS])};`,
    'struct Flag { llvm::StringLiteral name, global, oldGlobal; Kind kind; Option follows; bool wasInteger; };',
    array('Flag', 'Flags', VENDORS.flatMap(flagsOf).map(spellFlag)),
    'struct Vendor { llvm::StringLiteral prefix; bool followsCompilation; };',
    array('Vendor', 'Vendors', VENDORS.map(spellVendor)),
  ];
}

function rocmRules() {
  const spellTarget = (names) => braces(names.map((name) => quote(name)));
  return [
    'struct GenericTarget { llvm::StringLiteral name, processor; };',
    array('GenericTarget', 'GenericTargets', Object.entries(rocm.GENERIC_TARGETS).map(spellTarget)),
    constants('int64_t', { FirstNarrowWaves: rocm.FIRST_NARROW_WAVES }),
    texts('CodeObjectFlags', rocm.CODE_OBJECT_FLAGS),
    'struct CodeObjectDefault { unsigned release; int64_t version; };',
    array('CodeObjectDefault', 'CodeObjectDefaults', rocm.CODE_OBJECT_DEFAULTS.map(braces)),
  ];
}

function clangRules() {
  return [
    texts('InheritedKinds', clang.INHERITED_KINDS),
    texts('InheritedStrings', clang.INHERITED_STRINGS),
    texts('SizeKinds', clang.SIZE_KINDS),
    texts('ProcessorStrings', clang.PROCESSOR_STRINGS),
    texts('DenormalModes', clang.DENORMAL_MODES),
    constants('uint64_t', { NotFinite: clang.NOT_FINITE }),
    namespace('names', constants('llvm::StringLiteral', clang.NAMES, quote)),
    namespace('since', constants('unsigned', Object.fromEntries(membersOf(ClangSince)))),
  ];
}

/** A TypeScript enum's members, without its reverse map. */
const membersOf = (numbers) => Object.entries(numbers).filter(([, value]) => typeof value === 'number');
const enumeration = (head, numbers, rename = (name) => name) =>
  `enum ${head} {\n${membersOf(numbers)
    .map(([name, value]) => `  ${rename(name)} = ${value},\n`)
    .join('')}};`;

function indexRules() {
  const { COLUMNS, IndexFrame, IndexPart, PAGE_SHIFTS, SectionFlag, SymbolFlag, Table, TABLE_TAGS, View } = symbols;
  const starts = COLUMNS.reduce((ends, part) => [...ends, ends.at(-1) + part.length], [0]);
  const member = (text) => `static ${text}`;
  const format = [
    enumeration('Table', Table, (name) => (name === 'Count' ? 'TableCount' : name)),
    enumeration('Part', IndexPart, (name) => (name === 'Count' ? 'PartCount' : `${name.replace(/s$/, '')}Part`)),
    member(
      array('Table', 'Columns', [
        COLUMNS.flat()
          .map((table) => Table[table])
          .join(', '),
      ]),
    ),
    member(array('size_t', 'ColumnStarts', [starts.join(', ')])),
    member(array('unsigned', 'PageShifts', [PAGE_SHIFTS.join(', ')])),
    member(array('llvm::StringRef', 'Tags', [TABLE_TAGS.map((tag) => quote(tag)).join(', ')])),
    constants('size_t', { MostRows: 1 << Math.max(...PAGE_SHIFTS.slice(1)) }).replace(/^/, 'static '),
  ];
  const numbers = (name, table) => namespace(name, constants('int', Object.fromEntries(membersOf(table))));
  return [
    enumeration('class View', View),
    enumeration('class GlobalKind', GlobalKind),
    enumeration('class Linkage', Linkage),
    numbers('symbolFlag', SymbolFlag),
    numbers('sectionFlag', SectionFlag),
    namespace('frame', constants('uint64_t', Object.fromEntries(membersOf(IndexFrame)))),
    namespace('tags', constants('llvm::StringLiteral', { magic: symbols.INDEX_MAGIC, ...TAGS }, quote)),
    `struct IndexTables {\n${format.join('\n')}\n};`,
  ];
}

export function rulesHeader() {
  const parts = [
    '// Written by scripts/rules-header.js. Change the tables that it reads, and run it again.\n// clang-format off',
    '#ifndef BIFPACK_DETAIL_RULES_HPP\n#define BIFPACK_DETAIL_RULES_HPP',
    '#include <llvm/ADT/StringRef.h>\n\n#include <cstdint>',
    'namespace bifpack::detail::rules {',
    ...indexRules(),
    ...flagRules(),
    ...rocmRules(),
    ...clangRules(),
    '} // namespace bifpack::detail::rules',
    '#endif\n',
  ];
  return parts.join('\n\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(HEADER_PATH, rulesHeader());
