// Random GenISA calls, and a plain second statement of the rules to hold the core's answers against.
// A call is `{intrinsic, args}`. An argument is `{type, value}` in LLVM's spelling, and the value `live` is no constant.

const CUBES = [8634368, 8642560, 8634369];
/** A 2D texture, and a cube's bits without the one that makes them count. */
const NOT_CUBES = [8609792, 245760, 0];

/** The number of candidates, the least count for a cube, and what each count is rounded to. */
export const SAMPLES = {
  sampleptr: [5, 3],
  sampleKillPix: [2, 3],
  lodptr: [3, 3],
  sampleBptr: [6, 4, { 1: 2 }],
  sampleCptr: [6, 4, { 1: 2 }],
  sampleLptr: [5, 4, { 1: 2 }],
  sampleLCptr: [6, 5, { 1: 3, 2: 3 }],
  sampleBCptr: [6, 5, { 1: 3, 2: 3 }],
  sampleDptr: [11, 7, { 1: 3, 2: 3, 5: 6 }],
  sampleDCptr: [11, 8, { 2: 4, 3: 4, 5: 7, 6: 7, 8: 10, 9: 10 }],
  sampleMlodptr: [5],
  sampleCMlodptr: [6],
  sampleBCMlodptr: [7],
  sampleDCMlodptr: [12],
  samplePOptr: [5],
  samplePOBptr: [5],
  samplePOLptr: [4],
  samplePOCptr: [5],
  samplePODptr: [10],
  samplePOLCptr: [5],
  samplePOBCptr: [6],
  samplePODCptr: [10],
};
const LOADS = { ldptr: 4, ldlptr: 4, ldmsptr: 6, ldmcsptr: 3 };
/** Where the mask flag stands. */
const WRITES = { RTWrite: 11, RTWritePtr: 12, RTDualBlendSource: 13, RTDualBlendSourcePtr: 14 };
const ATOMICS = ['intatomictyped', 'floatatomictyped', 'icmpxchgatomictyped', 'fcmpxchgatomictyped'];

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const pointer = (space) => ({ type: `i8 addrspace(${space})*`, value: 'live', space });

export function randomCall(random) {
  const float = random.pick(['float', 'half']);
  const scalar = (type) => {
    const constants = type === 'i32' ? ['0', '0', '7'] : ['0.0', '0.0', '0.0', '-0.0', '1.0'];
    return { type, value: random.pick(['live', 'undef', 'poison', ...constants]) };
  };
  const data = (type, usual) => times(random.oneIn(8) ? random.below(usual + 3) : usual, () => scalar(type));
  const offsets = () => times(3, () => scalar('i32'));
  const texture = () => (random.oneIn(40) ? scalar('i32') : pointer(random.pick([...CUBES, ...NOT_CUBES])));
  const flag = () => ({ type: 'i1', value: random.pick(random.oneIn(30) ? ['live', 'undef'] : ['0', '1']) });
  const clipped = (args) => (random.oneIn(30) ? args.slice(0, -1) : args);

  const intrinsic = random.pick([...[SAMPLES, LOADS, WRITES].flatMap(Object.keys), ...ATOMICS, 'URBWrite', 'URBWrite']);
  const argsOf = () => {
    if (intrinsic === 'lodptr') return [...data(float, 3), scalar(float), texture(), pointer(0)];
    if (intrinsic in SAMPLES) {
      const beforeTexture = intrinsic === 'sampleKillPix' ? scalar(float) : pointer(random.pick(CUBES));
      return [...data(float, SAMPLES[intrinsic][0]), beforeTexture, texture(), pointer(0), ...offsets()];
    }
    if (intrinsic in LOADS) return [...data('i32', LOADS[intrinsic]), scalar('i32'), texture(), ...offsets()];
    if (intrinsic in WRITES)
      return clipped([...times(WRITES[intrinsic], () => scalar(float)), ...times(4, flag), scalar('i32')]);
    if (intrinsic !== 'URBWrite') return clipped([pointer(131072), ...times(5, () => scalar('i32'))]);
    const bits = String(random.below(256) >> random.below(9));
    const mask = { type: 'i32', value: random.pick(['live', 'undef', bits, bits, bits, '256']) };
    return clipped([scalar('i32'), mask, ...times(8, () => scalar('float'))]);
  };
  return { intrinsic, args: argsOf() };
}

const isUndefined = ({ value }) => value === 'undef' || value === 'poison';
const isInteger = ({ value }) => /^\d+$/.test(value);
export const isDroppable = (argument) => isUndefined(argument) || ['0', '0.0'].includes(argument.value);

export function padded(intrinsic, isCube, count, platform) {
  const [, floor = 0, rounding = {}] = SAMPLES[intrinsic] ?? [];
  const raised = isCube && platform.cubePadding ? Math.max(count, floor) : count;
  return intrinsic === 'sampleDptr' && platform.sampleD3d && raised === 8 ? 9 : (rounding[raised] ?? raised);
}

function reservedBytes(parts, platform) {
  const table = {
    alpha: [32, 64, null, 128, 64, 128],
    halfAlpha: [32, 32, null, 128, 64, 128],
    mask: [32, 32, 32, 64, 64, 64],
    depth: [32, 64, null, 128, 64, 128],
    stencil: [32, null, null, 64, 64, 64],
  };
  const at = (column) => {
    const sizes = parts.filter(Boolean).map((part) => table[part][column + (platform.minSimd === 16 ? 3 : 0)]);
    return sizes.includes(null) ? null : sizes.reduce((sum, size) => sum + size, 0);
  };
  return { 8: at(0), 16: at(1), 32: at(2) };
}

function answer(kind, operands, platform, left = [], right = []) {
  return {
    kind,
    count: operands.length,
    operands,
    nonHomogeneous: [...left, ...right].some(Boolean),
    peelFirst: kind === 'load',
    allowSplit: kind === 'sample',
    left: reservedBytes(left, platform),
    right: reservedBytes(right, platform),
  };
}

function samplerAnswer({ intrinsic, args }, platform) {
  const candidates = args.length - (intrinsic in LOADS ? 5 : intrinsic === 'lodptr' ? 3 : 6);
  if (candidates < 1) return { error: 'malformed' };
  const kept = Math.max(1, args.slice(0, candidates).findLastIndex((argument) => !isDroppable(argument)) + 1);
  if (intrinsic in LOADS) return answer('load', times(kept, Number), platform);
  const { space } = args.at(intrinsic === 'lodptr' ? -2 : -5);
  const cube = CUBES.includes(space);
  const count = padded(intrinsic, cube, kept, platform);
  if (space === undefined || args.slice(kept, count).some((argument) => 'space' in argument))
    return { error: 'malformed' };
  const lod = { sampleLptr: 0, sampleLCptr: 1 }[intrinsic];
  const zeroLod = !platform.noSampleLz && ['0.0', '-0.0'].includes(args[lod]?.value);
  const operands = times(count, Number).filter((position) => !zeroLod || position !== lod);
  return { ...answer('sample', operands, platform), cube, zeroLod };
}

function writeAnswer({ intrinsic, args }, platform) {
  if (args.length < WRITES[intrinsic] + 5) return { error: 'malformed' };
  const flags = args.slice(WRITES[intrinsic], WRITES[intrinsic] + 3);
  if (!flags.every(isInteger)) return { error: 'non-constant-flag' };
  const [mask, ...right] = ['mask', 'depth', 'stencil'].map((part, at) => flags[at].value === '1' && part);
  if (intrinsic.includes('Dual')) return answer('dual', [2, 3, 4, 5, 6, 7, 8, 9], platform, [mask], right);
  const alpha = !isUndefined(args[0]) && (args[0].type === 'half' ? 'halfAlpha' : 'alpha');
  return answer('rt', [3, 4, 5, 6], platform, [alpha, mask], right);
}

export function expectedAnswer(call, platform) {
  const { intrinsic, args } = call;
  if (intrinsic in SAMPLES || intrinsic in LOADS) return samplerAnswer(call, platform);
  if (intrinsic in WRITES) return writeAnswer(call, platform);
  if (args.length < (intrinsic === 'URBWrite' ? 10 : 6)) return { error: 'malformed' };
  if (intrinsic !== 'URBWrite') return answer('atomic', [1, 2, 3], platform);
  const mask = Number(args[1].value);
  if (mask > 255) return { error: 'urb-mask-range' };
  const isSent = (position) => (isInteger(args[1]) ? mask & (1 << (position - 2)) : !isUndefined(args[position]));
  const channels = times(8, (channel) => channel + 2);
  return answer('urb', channels.slice(0, channels.findLastIndex(isSent) + 1), platform);
}

/** The fields of `actual` that `expected` speaks of. */
export function narrowed(actual, expected) {
  return Object.fromEntries(Object.keys(expected).map((field) => [field, actual[field]]));
}

/** Textual IR with `perFunction` calls in each of its functions. */
export function moduleText(calls, perFunction = 1) {
  const types = [...new Set(calls.flatMap(({ args }) => args.map(({ type }) => type)))];
  const parameters = types.map((type, at) => `${type} %live${at}`).join(', ');
  const callees = new Map();
  const lines = calls.map(({ intrinsic, args }) => {
    const signature = `${intrinsic}(${args.map(({ type }) => type).join(', ')})`;
    if (!callees.has(signature)) callees.set(signature, `@llvm.genx.GenISA.${intrinsic}.v${callees.size}`);
    const operands = args.map(({ type, value }) => `${type} ${value.replace('live', `%live${types.indexOf(type)}`)}`);
    return `  call void ${callees.get(signature)}(${operands.join(', ')})\n`;
  });
  const functions = times(Math.ceil(calls.length / perFunction), (at) => {
    const body = lines.slice(at * perFunction, (at + 1) * perFunction).join('');
    return `define void @shader${at}(${parameters}) {\n${body}  ret void\n}\n`;
  });
  const declarations = Array.from(callees, ([signature, name]) => `declare void ${signature.replace(/\w+/, name)}\n`);
  return [...functions, ...declarations].join('');
}
