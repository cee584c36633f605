// Generates a small kernel and library that meet over a few names, as a case of test/support/link-cases.js.
import { Random } from '../support/random.js';

const RELEASES = [13, 14, 15, 16, 19, 22];
const OLDER_RELEASES = [3.8, 4, 7, 11];
const FUNCTIONS = ['f0', 'f1', 'f2', 'f3'];
const VARIABLES = ['v0', 'v1', 'v2'];
/** Internalizing spares this name. */
const GUARD = '__stack_chk_guard';
const LINKAGES = ['', '', '', 'weak', 'weak_odr', 'linkonce', 'linkonce_odr', 'linkonce_odr', 'internal', 'private'];
const RULES = { error: 1, warning: 2, override: 4, append: 5, unique: 6, max: 7, min: 8 };
const TARGETS = [
  ['spir64', 'e-i64:64-v16:16-v24:32'],
  ['x86_64-unknown-linux-gnu', 'e-m:e-i64:64-i128:128-n8:16:32:64-S128'],
  ['x86_64-apple-macosx10.9.0', 'e-m:o-i64:64-f80:128-n8:16:32:64-S128'],
  ['wasm64-unknown-unknown', 'e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128'],
];

class ModuleText {
  lines = [];
  nodes = [];
  globals = new Map();

  /** @param shared what the two modules agree on, so that most pairs link */
  constructor(random, release, isKernel, shared) {
    Object.assign(this, { random, release, isKernel, shared });
    this.comdats = new Map();
    this.hasDebug = release >= 7 && random.oneIn(3);
  }

  pointer(pointee) {
    return this.release >= 15 ? 'ptr' : `${pointee}*`;
  }

  address(name) {
    return `${this.pointer(this.typeOf(name))} @${name}`;
  }

  asBytes(name) {
    return this.release >= 15 ? `ptr @${name}` : `i8* bitcast (${this.address(name)} to i8*)`;
  }

  typeOf(name) {
    return FUNCTIONS.includes(name) ? `void (${this.pointer('i32')})` : (this.globals.get(name).type ?? 'i32');
  }

  node(text) {
    return `!${this.nodes.push(text) - 1}`;
  }

  sometimes(count, ...choices) {
    return this.random.oneIn(count) ? this.random.pick(choices) : '';
  }

  planGlobals() {
    const { random, isKernel } = this;
    for (const name of [...FUNCTIONS, ...VARIABLES]) {
      const role = random.pick(
        isKernel
          ? ['', 'declared', 'declared', 'declared', 'defined']
          : ['', 'declared', 'defined', 'defined', 'defined'],
      );
      if (role === 'declared') this.globals.set(name, { linkage: this.sometimes(5, 'extern_weak') });
      if (role !== 'defined') continue;
      const linkage = this.planLinkage(name);
      const type = VARIABLES.includes(name)
        ? random.pick(['i32', 'i32', 'i32', '[2 x i32]', '{ i8, i64 }'])
        : undefined;
      this.globals.set(name, { isDefined: true, linkage, type });
    }
    const objects = [...this.globals].filter(
      ([, { isDefined, linkage }]) => isDefined && linkage !== 'available_externally' && linkage !== 'common',
    );
    for (const [name, global] of objects) {
      const targets = objects.filter(([other, { target }]) => other < name && other[0] === name[0] && !target);
      if (targets.length > 0 && random.oneIn(4)) {
        const [target, { type }] = random.pick(targets);
        Object.assign(global, { target, type });
      } else if (random.oneIn(3)) this.planComdat(name, global);
    }
  }

  /** A kernel's variable that gives way to a library's is a deliberate difference, which the table of cases covers. */
  planLinkage(name) {
    const { random } = this;
    const kernels = this.shared.kernelGlobals?.get(name);
    if (kernels?.linkage === 'common') return random.pick(['weak', 'linkonce_odr', 'internal']);
    const mayBeCommon = VARIABLES.includes(name) && !/^(weak|linkonce)/.test(kernels?.linkage);
    if (mayBeCommon && random.oneIn(10)) return 'common';
    return random.oneIn(10) ? 'available_externally' : random.pick(LINKAGES);
  }

  planComdat(name, global) {
    const { random, comdats } = this;
    const joins = comdats.size > 0 && random.oneIn(2);
    if (!joins && global.linkage === 'private') return;
    global.comdat = joins ? random.pick([...comdats.keys()]) : name;
    const rare = ['any', 'largest', 'samesize', 'exactmatch', this.release >= 13 ? 'nodeduplicate' : 'noduplicates'];
    const kind = random.oneIn(8) ? random.pick(rare) : rare[name[0] === 'v' ? this.shared.comdatKind : 0];
    if (!joins) comdats.set(name, kind);
  }

  /** Linkage and visibility, and what it promises about its address. */
  properties({ linkage, isDefined }) {
    const isLocal = linkage === 'internal' || linkage === 'private';
    const visibility = isLocal ? '' : this.sometimes(4, this.shared.exports ? '' : 'hidden', 'protected');
    const locality = this.release >= 7 && linkage !== 'extern_weak' ? this.sometimes(4, 'dso_local') : '';
    const address = this.sometimes(2, 'unnamed_addr', this.release >= 4 ? 'local_unnamed_addr' : '');
    const storage = this.shared.exports && isDefined && !isLocal && !visibility ? this.sometimes(3, 'dllexport') : '';
    return [`${linkage || (isDefined ? '' : 'external')} ${locality} ${visibility} ${storage}`, address];
  }

  addVariable(name, global) {
    const { random } = this;
    const [head, address] = this.properties(global);
    const type = this.typeOf(name);
    const isCommon = global.linkage === 'common';
    const value = !global.isDefined ? '' : type === 'i32' && !isCommon ? 1 + random.below(2) : 'zeroinitializer';
    const kind = `${this.sometimes(8, 'externally_initialized')} ${isCommon || random.oneIn(2) ? 'global' : 'constant'}`;
    const comdat = global.comdat ? `, comdat($${global.comdat})` : '';
    let debug = '';
    if (this.hasDebug && global.isDefined) {
      const variable = this.node(
        `distinct !DIGlobalVariable(name: "${name}", scope: ${this.unit}, type: ${this.someType()}, isLocal: false, isDefinition: true)`,
      );
      this.listed.globals.push(this.node(`!DIGlobalVariableExpression(var: ${variable}, expr: !DIExpression())`));
      debug = `, !dbg ${this.listed.globals.at(-1)}`;
    }
    this.lines.push(`@${name} = ${head} ${address} ${kind} ${type} ${value}${comdat}${debug}`);
  }

  addAlias(name, global) {
    const [head, address] = this.properties(global);
    this.lines.push(`@${name} = ${head} ${address} alias ${this.typeOf(name)}, ${this.address(global.target)}`);
  }

  use(name, location) {
    if (FUNCTIONS.includes(name))
      return `call void @${name}(${this.pointer('i32')} %p)${this.callAttributes()}${location}`;
    return `load volatile ${this.typeOf(name)}, ${this.address(name)}, align 4${location}`;
  }

  callAttributes() {
    return this.release >= 15 ? this.sometimes(8, ' nocallback', ' nocallback nounwind') : '';
  }

  addFunction(name, global, used) {
    const { random, release } = this;
    const [head, address] = this.properties(global);
    const signature = `${head} void @${name}(${this.pointer('i32')} %p) ${address}${this.callAttributes()}`;
    if (!global.isDefined) return this.lines.push(`declare ${signature}`);
    const subprogram =
      this.hasDebug &&
      this.node(
        `distinct !DISubprogram(name: "${name}", file: ${this.file}, type: ${this.signature}, isDefinition: true, unit: ${this.unit})`,
      );
    const location = () => (subprogram ? `, !dbg !DILocation(line: ${1 + random.below(2)}, scope: ${subprogram})` : '');
    const body = used.flatMap((other) => [...this.debugCall(subprogram, location), this.use(other, location())]);
    if (random.oneIn(3)) body.push(...this.intrinsicCalls(location));
    const comdat = global.comdat ? ` comdat($${global.comdat})` : '';
    const tag = release >= 4 && random.oneIn(3) ? ` !tag ${this.distinct}` : '';
    const attachments = (subprogram ? ` !dbg ${subprogram}` : '') + tag;
    this.lines.push(
      `define ${signature}${comdat}${attachments} {`,
      '%own = alloca i8',
      ...body,
      `ret void${location()}`,
      '}',
    );
  }

  debugCall(subprogram, location) {
    if (!subprogram || this.random.oneIn(2)) return [];
    const variable = this.node(
      `!DILocalVariable(name: "x${this.nodes.length}", scope: ${subprogram}, type: ${this.someType()})`,
    );
    const [name, value] = this.random.pick([
      ['value', 'i32 7'],
      ['value', `${this.pointer('i32')} %p`],
      ['declare', `${this.pointer('i8')} %own`],
    ]);
    this.intrinsics.add(`declare void @llvm.dbg.${name}(metadata, metadata, metadata)`);
    return [
      `call void @llvm.dbg.${name}(metadata ${value}, metadata ${variable}, metadata !DIExpression())${location()}`,
    ];
  }

  intrinsicCalls(location) {
    const { release } = this;
    const bytes = this.pointer('i8');
    const suffix = release >= 15 ? '.p0' : '.p0i8';
    const [name, ...values] = this.random.pick([
      [`lifetime.start${release >= 7 ? suffix : ''}`, ...(release >= 22 ? [] : ['i64 1']), `${bytes} %own`],
      [`memset${suffix}.i64`, `${bytes} %own`, 'i8 0', 'i64 1', ...(release >= 7 ? [] : ['i32 1']), 'i1 false'],
    ]);
    this.intrinsics.add(`declare void @llvm.${name}(${values.map((value) => value.split(' ')[0])})`);
    return [`call void @llvm.${name}(${values})${location()}`];
  }

  someType() {
    return this.random.pick(this.types);
  }

  startDebug() {
    const role = this.isKernel ? 'kernel' : 'library';
    this.unit = this.node('');
    this.file = this.node(`!DIFile(filename: "${role}.c", directory: ".")`);
    this.signature = this.node('!DISubroutineType(types: !{})');
    const enumeration = (name) =>
      this.node(
        `${this.sometimes(2, 'distinct')} !DICompositeType(tag: DW_TAG_enumeration_type, name: "${role}${name}", file: ${this.file}, size: 32, elements: !{})`,
      );
    this.listed = { enums: ['a', 'b', 'c'].map(enumeration), globals: [] };
    this.types = [...this.listed.enums.slice(1), this.node('!DIBasicType(name: "int", size: 32)')];
  }

  finishDebug() {
    const lists = Object.entries(this.listed).map(([name, nodes]) => `${name}: !{${nodes}}`);
    this.nodes[this.unit.slice(1)] =
      `distinct !DICompileUnit(language: DW_LANG_C99, file: ${this.file}, emissionKind: FullDebug, ${lists})`;
    this.lines.push(`!llvm.dbg.cu = !{${this.unit}}`);
  }

  addArrays() {
    const { random } = this;
    const defined = [...this.globals].filter(
      ([, { isDefined, linkage }]) => isDefined && linkage !== 'available_externally',
    );
    const names = defined.map(([name]) => name);
    // An index has one order for both lists, so they share no member.
    const members = random.oneIn(4) ? [...this.globals.keys()] : names;
    const places = members.map(() => random.below(3));
    for (const [place, list] of ['llvm.used', 'llvm.compiler.used'].entries()) {
      const kept = members.filter((_, at) => places[at] === place).sort(() => random.below(3) - 1);
      if (kept.length === 0 || !random.oneIn(5)) continue;
      const section = random.oneIn(20) ? '' : ', section "llvm.metadata"';
      const type = `[${kept.length} x ${this.pointer('i8')}]`;
      this.lines.push(`@${list} = appending global ${type} [${kept.map((name) => this.asBytes(name))}]${section}`);
    }
    if (!random.oneIn(5)) return;
    const type = `{ i32, ${this.pointer('void ()')}, ${this.pointer('i8')} }`;
    const keys = this.isKernel ? names : [...this.globals.keys()];
    const elements = Array.from({ length: 1 + random.below(2) }, (_, at) => {
      this.lines.push(`define internal void @start${at}() {`, 'ret void', '}');
      const key = keys.length > 0 && random.oneIn(2) ? this.asBytes(random.pick(keys)) : `${this.pointer('i8')} null`;
      return `${type} { i32 ${at}, ${this.pointer('void ()')} @start${at}, ${key} }`;
    });
    this.lines.push(`@llvm.global_ctors = appending global [${elements.length} x ${type}] [${elements}]`);
  }

  addNamedMetadata() {
    const { random } = this;
    const defined = [...this.globals].filter(([, { isDefined }]) => isDefined).map(([name]) => name);
    const entries = [
      () => this.node(`!{!"${random.pick(['a', 'b'])}"}`),
      () => this.node('distinct !{!"a"}'),
      () => this.node(`!{!"holds", ${this.node('distinct !{}')}}`),
      () => this.node(`!{!"holds", ${this.distinct}}`),
      () => this.node(`!{${defined.length > 0 ? this.address(random.pick(defined)) : ''}}`),
    ];
    for (const list of ['first', 'second']) {
      if (!random.oneIn(3)) continue;
      this.lines.push(`!${list} = !{${Array.from({ length: 1 + random.below(3) }, () => random.pick(entries)())}}`);
    }
  }

  addFlags() {
    const { random, release } = this;
    const flags = this.hasDebug ? ['i32 2, !"Debug Info Version", i32 3'] : [];
    const isKnown = (rule) => (rule === RULES.min ? release >= 15 : rule !== RULES.max || release >= 7);
    for (const [key, usual] of Object.entries(RULES)) {
      const rule = random.oneIn(25) ? random.pick([RULES.warning, RULES.override, RULES.max]) : usual;
      const appends = rule === RULES.append || rule === RULES.unique;
      const value = appends
        ? `!{!"${random.pick(['a', 'b'])}", !"c"}`
        : `i32 ${rule === RULES.error || rule === RULES.override ? 1 + random.oneIn(8) : random.below(3)}`;
      if (random.oneIn(4) && isKnown(rule)) flags.push(`i32 ${rule}, !"${key}", ${value}`);
    }
    const level = release >= 15 && random.oneIn(2) ? RULES.min : release >= 7 ? RULES.max : RULES.error;
    // Before LLVM 15, llvm-link reads its inputs lazily and forgets to upgrade this flag, so it refuses where we link.
    if (random.oneIn(3) && (level !== RULES.error || this.shared.newest >= 15))
      flags.push(`i32 ${level}, !"PIC Level", i32 ${1 + random.below(2)}`);
    if (random.oneIn(6)) flags.push(`i32 1, !"amd${release >= 19 ? 'hsa' : 'gpu'}_code_object_version", i32 500`);
    if (flags.some((flag) => flag.includes('"error", i32 1')) && random.oneIn(3))
      flags.push('i32 3, !"needs", !{!"error", i32 1}');
    if (flags.length > 0) this.lines.push(`!llvm.module.flags = !{${flags.map((flag) => this.node(`!{${flag}}`))}}`);
  }

  write() {
    const { random, globals, isKernel } = this;
    const [triple, layout] = this.shared.target;
    if (!isKernel || !random.oneIn(6)) this.lines.push(`target datalayout = "${layout}"`);
    if (!isKernel || !random.oneIn(6))
      this.lines.push(`target triple = "${triple.replace('10.9', random.pick(['10.9', '10.12']))}"`);
    if (random.oneIn(8)) this.lines.push(`module asm "; ${isKernel ? 'kernel' : 'library'}"`);
    this.intrinsics = new Set();
    this.distinct = this.node('distinct !{}');
    this.planGlobals();
    if (isKernel) this.shared.kernelGlobals = globals;
    if (this.hasDebug) this.startDebug();
    for (const [name, kind] of this.comdats) this.lines.push(`$${name} = comdat ${kind}`);
    const names = [...globals.keys()];
    for (const [name, global] of globals) {
      if (global.target) this.addAlias(name, global);
      else if (VARIABLES.includes(name)) this.addVariable(name, global);
      else
        this.addFunction(
          name,
          global,
          names.filter(() => random.oneIn(3)),
        );
    }
    // llvm-link drops what a kernel does not use, and a package what its library only declares.
    const used = isKernel ? names : names.filter((name) => !globals.get(name).isDefined);
    this.addFunction(isKernel ? 'kernel' : 'rest', { isDefined: true, linkage: '' }, used);
    this.addArrays();
    if (this.hasDebug) this.finishDebug();
    this.addNamedMetadata();
    this.addFlags();
    return [...this.lines, ...this.intrinsics, ...this.nodes.map((node, at) => `!${at} = ${node}`), ''].join('\n');
  }
}

export function generatePair(seed, newest = RELEASES.at(-1)) {
  const random = new Random(seed);
  const internalize = seed % 3 === 0;
  // Our llvm-link-23 cannot internalize.
  const current = internalize || RELEASES.includes(newest) ? RELEASES : [...RELEASES, newest];
  const first = random.pick(current);
  const second = random.oneIn(3) ? first : random.pick(random.oneIn(5) ? OLDER_RELEASES : current);
  const releases = random.oneIn(3) ? [second, first] : [first, second];
  const shared = {
    newest: Math.max(...releases),
    target: random.pick(TARGETS),
    // llvm-link's result is invalid where `dllexport` meets `hidden`. Before LLVM 16 it leaves it on locals too.
    exports: random.oneIn(3) && Math.max(...releases) >= 16,
    comdatKind: random.oneIn(2) ? 0 : random.below(5),
  };
  const lastVariable = random.oneIn(4) ? GUARD : 'v2';
  const modules = releases.map((release, at) => ({
    release,
    text: new ModuleText(random, release, at === 0, shared).write().replace(/\bv2\b/g, lastVariable),
  }));
  return { name: `seed ${seed}`, modules, options: { internalize }, random };
}
