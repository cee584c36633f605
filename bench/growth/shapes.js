// Libraries of any size, as textual IR. Each defines the builtins `f0` to `f<n-1>`, and grows in one other way besides.
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const HEAD = `target triple = "spir64"
@__oclc_daz_opt = external constant i8
define i8 @daz() { %v = load i8, i8* @__oclc_daz_opt  ret i8 %v }`;

function define(name, callees = [], { linkage = '', debug = '', location = '' } = {}) {
  const calls = callees.map((callee) => `call i32 @${callee}(i32 %x)${location}`);
  return `define ${linkage} i32 @${name}(i32 %x) ${debug} {\n${calls.join('\n')}\n%y = add i32 %x, 1${location}\nret i32 %y }`;
}

const leaves = (count) => times(count, (at) => define(`f${at}`));
const arrayOf = (type, items) => `[${items.length} x ${type}] [${items.map((item) => `${type} ${item}`).join(', ')}]`;

/** Every function has its own subprogram, enum and global variable, and the compile unit lists them all. */
function withDebugInformation(count) {
  const id = (at, part) => `!${10 + 8 * at + part}`;
  const listOf = (part) => `!{${times(count, (at) => id(at, part)).join(', ')}}`;
  return [
    ...times(count, (at) => [
      `@g${at} = internal global i32 ${at}, !dbg ${id(at, 4)}`,
      define(`f${at}`, [], { debug: `!dbg ${id(at, 0)}`, location: `, !dbg ${id(at, 1)}` }).replace(
        'ret',
        `store i32 %y, i32* @g${at}\nret`,
      ),
      `${id(at, 0)} = distinct !DISubprogram(name: "f${at}", file: !1, line: ${at}, type: ${id(at, 3)}, spFlags: DISPFlagDefinition, unit: !0)`,
      `${id(at, 1)} = !DILocation(line: ${at}, scope: ${id(at, 0)})`,
      `${id(at, 2)} = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e${at}", file: !1, size: 32, elements: !{!DIEnumerator(name: "A${at}", value: 0)})`,
      `${id(at, 3)} = !DISubroutineType(types: !{${id(at, 2)}})`,
      `${id(at, 4)} = !DIGlobalVariableExpression(var: ${id(at, 5)}, expr: !DIExpression())`,
      `${id(at, 5)} = distinct !DIGlobalVariable(name: "g${at}", scope: !0, file: !1, type: ${id(at, 2)}, isLocal: true, isDefinition: true)`,
    ]).flat(),
    `!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, enums: ${listOf(2)}, globals: ${listOf(4)})`,
    '!1 = !DIFile(filename: "l.c", directory: ".")\n!2 = !{i32 2, !"Debug Info Version", i32 3}',
    '!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}',
  ];
}

const DENSE_LAYERS = 8;
const DENSE_CALLS = 16;

const SHAPES = {
  'many functions': leaves,
  'a deep chain of locals': (count) => [
    ...times(count, (at) => define(`f${at}`, [`link${at}`])),
    ...times(count, (at) => define(`link${at}`, at + 1 < count ? [`link${at + 1}`] : [], { linkage: 'internal' })),
  ],
  // Layers, in which each function calls all over the next.
  'a dense graph': (count) => {
    const width = count / DENSE_LAYERS;
    const calleesOf = (at) =>
      times(DENSE_CALLS, (call) => `f${Math.floor(at / width + 1) * width + ((at * 31 + call * 7919) % width)}`);
    return times(count, (at) => define(`f${at}`, at + width < count ? calleesOf(at) : []));
  },
  'a function table': (count) => [
    ...leaves(count),
    `@table = constant ${arrayOf(
      'i32(i32)*',
      times(count, (at) => `@f${at}`),
    )}`,
    `define i8* @dispatch() { ret i8* bitcast ([${count} x i32(i32)*]* @table to i8*) }`,
  ],
  'a long llvm.used': (count) => [
    ...leaves(count),
    `@llvm.used = appending global ${arrayOf(
      'i8*',
      times(count, (at) => `bitcast (i32(i32)* @f${at} to i8*)`),
    )}, section "llvm.metadata"`,
  ],
  'a struct and an undefined callee for each function': (count) =>
    times(count, (at) => [
      `%s${at} = type { i32, [${at} x i8] }\ndeclare i32 @host${at}(i32)`,
      define(`f${at}`, [`host${at}`]).replace('ret', `alloca %s${at}\nret`),
    ]).flat(),
  'wide workload rows': leaves,
  'heavy debug information': withDebugInformation,
};

export const SHAPE_NAMES = Object.keys(SHAPES);

export function libraryText(shape, count) {
  return [HEAD, ...SHAPES[shape](count)].join('\n');
}

/** A program that calls every tenth builtin, and uses the table if there is one. */
export function kernelText(shape, count) {
  const names = times(count / 10, (at) => `f${at * 10}`);
  return [
    'target triple = "spir64"',
    ...names.map((name) => `declare i32 @${name}(i32)`),
    ...names.map((name) => define(`k_${name}`, [name])),
    ...(shape === 'a function table' ? ['declare i8* @dispatch()\n@through_table = global i8* ()* @dispatch'] : []),
    'declare i8 @daz()\ndefine i8 @k() { %v = call i8 @daz()  ret i8 %v }',
  ].join('\n');
}

/** Thirty programs, each of which calls ten builtins, or with wide rows a quarter of them all. */
export function workloadText(shape, count) {
  const width = shape === 'wide workload rows' ? count / 4 : 10;
  const callsOf = (row) => times(width, (call) => `f${(row * 104729 + call * 7919 * (2 * row + 1)) % count}`);
  return times(30, (row) => JSON.stringify({ name: `k${row}`, calls: callsOf(row) })).join('\n');
}
