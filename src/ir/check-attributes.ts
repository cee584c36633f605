// What LLVM's verifier asks of the attributes of a function or a call.
import type { Attribute, AttributeEntry, AttributePlace, Attributes } from './attributes.js';
import { Type } from './type.js';

type Takes = 'pointer' | 'integer' | 'float' | 'value';

const words = (text: string) => text.trim().split(/\s+/);
const tableOf = (lists: Record<Takes, string>) =>
  new Map(Object.entries(lists).flatMap(([takes, names]) => words(names).map((name) => [name, takes as Takes])));

/** An attribute in neither of these two tables belongs on a function. */
const ON_VALUES = tableOf({
  pointer: 'align noalias nonnull dereferenceable dereferenceable_or_null',
  integer: 'signext zeroext noext range',
  float: 'nofpclass',
  value: 'inreg noundef',
});
const ON_PARAMETERS = tableOf({
  pointer: `byval byref sret inalloca preallocated elementtype nest nocapture captures readnone readonly writeonly
    nofree swifterror allocptr writable dead_on_unwind dead_on_return initializes`,
  integer: 'allocalign',
  float: '',
  value: 'returned immarg swiftself swiftasync alignstack',
});
const ALSO_ON_FUNCTIONS = words('readnone readonly writeonly nofree alignstack preallocated');

/** A place has at most one of each. */
const RIVALS = [
  'zeroext signext noext',
  'readnone readonly writeonly',
  'readnone writable',
  'readonly writable',
  'readonly inalloca',
  'byval inalloca preallocated sret nest byref',
  'byval inalloca preallocated inreg nest byref',
  'sret returned',
  'noinline alwaysinline',
  'optnone optdebug optsize',
  'optnone optdebug minsize',
  'readnone inaccessiblememonly',
  'readnone inaccessiblemem_or_argmemonly',
  'sanitize_realtime sanitize_realtime_blocking',
].map(words);
const ONCE_IN_A_LIST = words('nest returned sret swiftself swiftasync swifterror');
/** Each needs something that no edit can supply. LLVM 22 cannot even read `hybrid_patchable` back. */
const NEVER_ADDED = words('jumptable elementtype hybrid_patchable modular-format vector-function-abi-variant');
/** The values that are passed so must be made and used in particular ways. */
const PART_OF_THE_CODE = words('swifterror inalloca preallocated elementtype');

const SWITCHES = words(`less-precise-fpmad no-infs-fp-math no-nans-fp-math approx-func-fp-math no-signed-zeros-fp-math
  unsafe-fp-math no-jump-tables no-inline-line-tables profile-sample-accurate use-sample-profile`);
const COUNTS = words('patchable-function-prefix patchable-function-entry warn-stack-size');
const DENORMAL_MODE = /^((ieee|preserve-sign|positive-zero|dynamic)(,(?=.)|$)){0,2}$/;
const STRING_VALUES = new Map<string, RegExp>([
  ...SWITCHES.map((name) => [name, /^(true|false|)$/] as const),
  ...COUNTS.map((name) => [name, /^\d{1,9}$/] as const),
  ['frame-pointer', /^(all|non-leaf|none|reserved|non-leaf-no-reserve)$/],
  ['sign-return-address', /^(none|all|non-leaf)$/],
  ['sign-return-address-key', /^[ab]_key$/],
  ['denormal-fp-math', DENORMAL_MODE],
  ['denormal-fp-math-f32', DENORMAL_MODE],
]);
/** A range's record starts with its form and its kind. */
const RANGE_WIDTH = 2;
const LARGEST = new Map([
  ['align', 2n ** 29n],
  ['alignstack', 256n],
  ['nofpclass', 1023n],
]);

function fits(type: Type, takes: Takes, name: string): boolean {
  if (takes === 'value') return type.isSized;
  if (takes === 'float' && type.kind === 'array') return fits(type.element as Type, takes, name);
  return (['align', 'range', 'nofpclass'].includes(name) ? type.scalar : type).kind === takes;
}

/** @param type undefined for the function itself */
function faultOfOne({ name, isString, value }: Attribute, place: AttributePlace, type?: Type): string | undefined {
  if (isString) return STRING_VALUES.get(name)?.test(String(value)) === false ? `cannot be "${value}"` : undefined;
  if (name.startsWith('#')) return undefined;
  const largest = LARGEST.get(name);
  if (largest && (value === 0n || (value as bigint) > largest)) return `must be from 1 to ${largest}`;
  const takes = ON_VALUES.get(name) ?? (place === 'return' ? undefined : ON_PARAMETERS.get(name));
  if (!type) return takes && !ALSO_ON_FUNCTIONS.includes(name) ? 'does not go on a function' : undefined;
  if (!takes) return `does not go on ${place === 'return' ? 'a result' : 'a parameter'}`;
  const isOtherPointee = value instanceof Type && (type.element ?? value) !== value;
  return fits(type, takes, name) && !isOtherPointee ? undefined : `does not suit the type ${type}`;
}

/** A function or a call. */
export interface Attributed {
  readonly attributes: Attributes;
  /** The list that it had when it was last saved. */
  readonly before: Attributes;
  readonly result: Type;
  /** For a call, the types of its arguments. */
  readonly parameters: readonly Type[];
  /** Whether nothing depends yet on how its values are passed, as for a new declaration. */
  readonly isFresh: boolean;
}

type Need = readonly [wanted: string, holds: (entry: AttributeEntry, owner: Attributed) => boolean];

const halvesOf = ({ attribute }: AttributeEntry) =>
  [(attribute.value as bigint) >> 32n, BigInt.asUintN(32, attribute.value as bigint)].map(Number);
const isPowerOfTwo = (number: number) => Number.isInteger(Math.log2(number));
const NO_PARAMETER = 2 ** 32 - 1;
const ALLOCATION_KINDS = [1, 2].flatMap((kind) => [0, 8, 16, 32, 40, 48].map((more) => kind + more)).concat(4);
const WRITES_ARGUMENTS = 2n;

const typeAt = (place: AttributePlace, { result, parameters }: Attributed) =>
  place === 'function' ? undefined : place === 'return' ? result : parameters[place];

const NEEDS = new Map<string, Need>(
  Object.entries<Need>({
    range: [
      'a type of its width',
      ({ place, fields }, owner) => fields[RANGE_WIDTH] === typeAt(place, owner)?.scalar.width,
    ],
    returned: ["a parameter of the result's type", ({ place }, owner) => typeAt(place, owner) === owner.result],
    sret: [
      'a void result, and one of the first two parameters',
      ({ place }, { result }) => result.kind === 'void' && Number(place) < 2,
    ],
    inalloca: ['the last parameter', ({ place }, { parameters }) => place === parameters.length - 1],
    immarg: [
      'a parameter to itself',
      ({ place }, { attributes }) => attributes.at(place).every(({ name }) => /^(immarg|range)$/.test(name)),
    ],
    optnone: ['noinline', (_, { attributes }) => attributes.get('function', 'noinline') !== undefined],
    allockind: [
      'one of alloc, realloc and free',
      ({ attribute }) => ALLOCATION_KINDS.includes(Number(attribute.value)),
    ],
    allocsize: [
      'the indexes of integer parameters',
      (entry, { parameters }) =>
        halvesOf(entry).every(
          (index, at) => parameters[index]?.kind === 'integer' || (at === 1 && index === NO_PARAMETER),
        ),
    ],
    vscale_range: [
      'two powers of two, in order',
      (entry) => {
        const [least, most] = halvesOf(entry);
        return isPowerOfTwo(least) && (most === 0 || (isPowerOfTwo(most) && most >= least));
      },
    ],
    writable: [
      'a function that may write to its arguments',
      (_, { attributes }) =>
        (((attributes.get('function', 'memory')?.value as bigint | undefined) ?? WRITES_ARGUMENTS) &
          WRITES_ARGUMENTS) !==
        0n,
    ],
  }),
);

function faultInCompany(entry: AttributeEntry, owner: Attributed): string | undefined {
  const { place } = entry;
  const { name, isString } = entry.attribute;
  const { attributes, before, isFresh } = owner;
  const isFixed = NEVER_ADDED.includes(name) || (PART_OF_THE_CODE.includes(name) && !isFresh);
  if (isFixed && !before.get(place, name)) return 'cannot be added';
  if (isString) return undefined;
  const rivals = RIVALS.flatMap((group) => (group.includes(name) ? group : []));
  const rival = rivals.find((other) => other !== name && attributes.get(place, other)?.isString === false);
  if (rival) return `cannot go with ${rival}`;
  const isRepeat = (other: AttributeEntry) => other !== entry && other.attribute.name === name;
  if (ONCE_IN_A_LIST.includes(name) && attributes.entries.some(isRepeat)) return 'goes on one parameter only';
  const [wanted, holds] = NEEDS.get(name) ?? [];
  return holds?.(entry, owner) === false ? `needs ${wanted}` : undefined;
}

export function faultOfAttributes(owner: Attributed): string | undefined {
  for (const entry of owner.attributes.entries) {
    const { attribute, place } = entry;
    const fault = faultOfOne(attribute, place, typeAt(place, owner)) ?? faultInCompany(entry, owner);
    if (fault) return `the attribute ${attribute.name} ${fault}`;
  }
  const isLost = ({ place, attribute: { name } }: AttributeEntry) =>
    PART_OF_THE_CODE.includes(name) && !owner.attributes.get(place, name);
  const lost = owner.isFresh ? undefined : owner.before.entries.find(isLost);
  return lost && `the attribute ${lost.attribute.name} cannot be removed`;
}
