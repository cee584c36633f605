// Runs one damaged input through everything that reads such files. Whatever is thrown from here is a finding.
import { inspect } from 'node:util';
import { Core } from '#internal/core/core.js';
import {
  BifpackError,
  link,
  mapPayloads,
  openPackage,
  pack,
  PayloadMapping,
  readModule,
  resolveAccuracy,
  resolveFlags,
} from '#internal/index.js';
import { exportedNames } from '../support/exported.js';
import { fixture, fixturesIn, releaseOf } from '../support/fixtures.js';
import { takeApart } from '../support/package-pieces.js';
import { randomSplit } from '../support/random-split.js';
import { Random } from '../support/random.js';
import { mutateArchive, mutateBitcode, mutatePackage } from './mutate.js';

const SEEDS = fixturesIn('records', 'programs', 'kernels', 'payload').map(fixture);
/** Those with aliases, comdats, appending globals, module flags, compile units and messages. */
const TANGLED_SEEDS = SEEDS.filter(({ name }) => /globals|constants|metadata|debug-info|library|shader/.test(name));
/** No fixture needs a tenth of this. */
const MOST_CORE_BYTES = 64 << 20;
/** With inputs this small and plans this sound, each of these hides a trap, a believed count or another exception. */
const DISGUISES = ['out-of-memory', 'over-limit', 'strategy-failed', 'bad-plan', 'internal'];

// Every core that reads an input scans a module, so this sees them all.
const cores = new Set();
const { scan } = Core.prototype;
Core.prototype.scan = function (...values) {
  cores.add(this);
  return scan.apply(this, values);
};

function memoize(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

const seedsOfRelease = memoize((release) => SEEDS.filter(({ name }) => releaseOf(name) === release));
const openSound = memoize((sound) => openPackage(sound));
const packagesOf = memoize((sound) =>
  [{ sectionSize: 2 }, { sectionSize: 1000 }, { sectionSize: 2, compress: true }].map((options) =>
    takeApart(pack(sound, options).package),
  ),
);

/** An appending array of zeros takes a few bytes, so it can truly be over a limit. Its refusal names it. */
const isDisguise = ({ code, symbol }) => DISGUISES.includes(code) && !(code === 'over-limit' && symbol !== undefined);

/** Returns the result, or nothing if the input was properly refused. */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof BifpackError) || isDisguise(error)) throw error;
  }
}

function withinMemory(work) {
  cores.clear();
  const result = work();
  if ([...cores].some(({ memoryBytes }) => memoryBytes > MOST_CORE_BYTES)) throw new Error('runaway allocation');
  return result;
}

function packOptions(random) {
  return {
    ...randomSplit(random),
    stripDebug: random.oneIn(4),
    discardValueNames: random.oneIn(4),
    headerFormat: random.pick(['igc', 'igc-graph', 'c']),
  };
}

/** Whatever went in, bifpack must be able to read what it has written. */
function readBack(bytes) {
  const { problems } = openPackage(bytes).verify();
  if (problems.length > 0) throw new Error(`the output is unsound: ${problems[0].message}`);
}

function linkOptions(random, library) {
  const require = exportedNames(library).filter(() => random.oneIn(2));
  return { require, allowMismatch: true, internalize: random.oneIn(2) };
}

function query(random, input, { sound, kernel }) {
  const library = attempt(() => openPackage(input));
  if (!library) return false;
  const view = { pointerSize: random.pick([32, 64]) };
  const names = attempt(() => library.symbols('', view))?.map(({ name }) => name) ?? [];
  const name = () => random.pick(names) ?? 'main';
  attempt(() => library.inspect(view));
  attempt(() => library.deps(name(), view));
  attempt(() => library.why(name(), random.oneIn(2) ? name() : 0, view));
  attempt(() => library.extract({ ...view, rfunc: '' }));
  attempt(() => library.extract({ ...view, func: name() }));
  attempt(() => library.link(kernel, linkOptions(random, library)));
  attempt(() => (random.oneIn(2) ? library.verify() : library.diff(openSound(sound), view)));
  return true;
}

/** Decodes every body, asks what a pass would ask, makes a change so that the body is written anew, and writes. */
function edit(random, input) {
  const module = readModule(input);
  const mapping = new PayloadMapping('dg2');
  const describe = (value) => [String(value), value?.kind, value?.element?.(0), value?.text];
  for (const global of [...module.variables, ...module.functions]) {
    attempt(() => [global.linkage, global.initializer, global.attributes, global.metadata.entries()].map(describe));
  }
  attempt(() => [...module.namedMetadata.values()].flat().map((node) => node.operands.map(describe)));
  for (const instruction of module.functions.flatMap((each) => attempt(() => each.instructions) ?? [])) {
    const { opcode, operands, predicate, fastMath, debugLocation, attributes, operandBundles } = instruction;
    [opcode, ...operands, predicate, fastMath, debugLocation, attributes, operandBundles].map(describe);
    attempt(() => mapping.isMessage(instruction) && mapping.map(instruction));
    if (random.oneIn(4))
      attempt(random.pick([() => instruction.erase(), () => instruction.setOperand(0, operands[0])]));
    else if (random.oneIn(16)) attempt(() => instruction.block.split(instruction));
  }
  const globals = [...module.variables, ...module.functions];
  for (const global of globals.filter(() => random.oneIn(4))) {
    const edits = [
      () => global.erase(),
      () => global.eraseBody?.(),
      () => global.replaceAllUsesWith(random.pick(globals)),
      () => Object.assign(global, { name: `${global.name}.new`, section: global.section, alignment: 8 }),
    ];
    attempt(() => inspect(global));
    attempt(random.pick(edits));
  }
  attempt(() => module.moduleFlags.forEach(({ key }) => module.setModuleFlag(key, 1, 'warning')));
  return module.write();
}

function packAndQuery(random, input, partners) {
  const { sound, kernel } = partners;
  const [mains, sizes] = random.pick([
    [input],
    [input],
    [[input, sound]],
    [[kernel, input]],
    [sound, { size32: input }],
  ]);
  const packed = attempt(() => pack(mains, { ...packOptions(random), ...sizes }));
  if (packed && random.oneIn(4)) query(random, packed.package, partners);
  else if (packed) readBack(packed.package);
  return packed;
}

function linkAsKernel(random, input, { sound, kernel }) {
  const library = openSound(random.pick([sound, kernel]));
  const linked = attempt(() => link(input, { libraries: [library], ...linkOptions(random, library) }));
  try {
    if (linked?.imported.length > 0) readBack(linked.bitcode);
  } catch (error) {
    // A kernel is held to less than a library is, and its faults are copied.
    if (!(error instanceof BifpackError) || attempt(() => openPackage(input))) throw error;
  }
  return linked;
}

/** Each input takes one route, since most are refused by the scan that all of them share. */
const BITCODE_ROUTES = [
  ...Array(3).fill(packAndQuery),
  ...Array(2).fill(linkAsKernel),
  ...Array(2).fill((random, input) => attempt(() => edit(random, input))),
  query,
  (random, input) =>
    attempt(
      random.pick([
        () => mapPayloads(input, { platform: 'dg2' }),
        () => resolveAccuracy(input),
        () => resolveFlags(input),
      ]),
    ),
];
const ROUTES = { bitcode: BITCODE_ROUTES, archive: [packAndQuery, query], package: [query, query, packAndQuery] };

/** The input with this number: its `kind`, its `bytes`, and `run`, which says whether a reader accepted it. */
export function fuzzCase(seed) {
  const random = new Random(seed);
  const sound = random.pick(random.oneIn(2) ? SEEDS : TANGLED_SEEDS);
  const kernel = random.pick(seedsOfRelease(releaseOf(sound.name)));
  const partners = { sound, kernel };
  const kind = random.pick([...Array(14).fill('bitcode'), ...Array(5).fill('package'), 'archive']);
  const bytes = {
    bitcode: () => mutateBitcode(random, sound.bytes),
    archive: () => mutateArchive(random, [sound.bytes, kernel.bytes]),
    package: () => mutatePackage(random, random.pick(packagesOf(sound))),
  }[kind]();
  const run = () => withinMemory(() => Boolean(random.pick(ROUTES[kind])(random, bytes, partners)));
  return { kind, from: sound.name, bytes, run };
}
