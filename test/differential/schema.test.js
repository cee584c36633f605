// The oracle suite has LLVM read what pack makes of each fixture. That proves the schema only if the fixtures hold all
// of its records, which this counts with a reader of its own.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { fixture, fixturesIn } from '../support/fixtures.js';
import { blocksOf, readTree } from '../support/record-tree.js';
import { sectionsOf } from '../support/sections.js';

const ABI = readFileSync(new URL('../../src/abi/bitcode.ts', import.meta.url), 'utf8');

function enumeration(name) {
  const members = new RegExp(`enum ${name} {([^}]*)}`).exec(ABI)[1].matchAll(/(\w+) = (\d+)/g);
  return Object.fromEntries(Array.from(members, ([, member, value]) => [member, Number(value)]));
}

const BLOCKS = enumeration('Block');
const USUAL_BLOCKS = {
  ModuleCode: 'Module',
  TypeCode: 'Types',
  ConstantCode: 'Constants',
  MetadataCode: 'Metadata',
  FunctionCode: 'Function',
};
const OTHER_BLOCKS = {
  'MetadataCode.Attachment': 'Attachments',
  'MetadataCode.Kind': 'MetadataKinds',
  'Code.Producer': 'Identification',
  'Code.Epoch': 'Identification',
  'Code.SetBlockId': 'Info',
  'Code.AttributeList': 'Attributes',
  'Code.AttributeGroup': 'AttributeGroups',
  'Code.ValueName': 'Names',
  'Code.BlockName': 'Names',
  'Code.FunctionName': 'Names',
  'Code.BlockUseOrder': 'UseLists',
  'Code.BundleTag': 'BundleTags',
  'Code.SyncScope': 'SyncScopes',
  'Code.StringTable': 'StringTable',
};
/** Offsets, counts, hashes and use orders, which go stale in a copy, and the name of the input's source. */
const NEVER_WRITTEN = [
  'ModuleCode.NamesOffset',
  'ModuleCode.MetadataCount',
  'ModuleCode.SourceFile',
  'ModuleCode.Hash',
  'ModuleCode.Guids',
  'Code.FunctionName',
  'Code.BlockUseOrder',
  'MetadataCode.IndexOffset',
  'MetadataCode.Index',
];

const RECORDS = Array.from(ABI.matchAll(/enum (\w*Code) /g)).flatMap(([, group]) =>
  Object.entries(enumeration(group)).map(([member, code]) => {
    const name = `${group}.${member}`;
    return { name, key: `${BLOCKS[OTHER_BLOCKS[name] ?? USUAL_BLOCKS[group]]} ${code}` };
  }),
);

function missingFrom(modules) {
  const blocks = modules.flatMap((bytes) => blocksOf(readTree(bytes)));
  const found = new Set(blocks.flatMap(({ block, items }) => items.map(({ code }) => `${block} ${code}`)));
  return RECORDS.filter(({ key }) => !found.has(key)).map(({ name }) => name);
}

t.test(`all ${RECORDS.length} records of the schema go through a pack`, async (t) => {
  const inputs = fixturesIn('records', 'programs').map((name) => fixture(name).bytes);
  const sections = inputs.flatMap((input) => sectionsOf(pack(input, { strategy: 'sequential' }).package));
  t.ok(RECORDS.length > 150);
  t.strictSame(missingFrom(inputs), [], 'each is read');
  t.strictSame(missingFrom(sections), NEVER_WRITTEN, 'each that a section can hold is written');
});
