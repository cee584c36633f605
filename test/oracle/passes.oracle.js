// The flags and accuracy passes, on what LLVM writes and as LLVM reads the result.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { link, listFlags, openPackage, resolveAccuracy, resolveFlags } from '../../dist/index.js';
import { IGC_VARIANTS } from '#internal/passes/igc-variants.js';
import { ARITHMETIC_CASES, ATTRIBUTE, CALL_CASES, diagnosticsIn, DIVIDE, outcomeOf } from '../passes/accuracy-cases.js';
import { kernelOf } from '../passes/programs.js';
import { fixture } from '../support/fixtures.js';
import { assemble, corpus, disassemble, run, verify } from '../support/llvm.js';

const linesOf = (bitcode, release) => disassemble(bitcode, release).split('\n');

/** Each line that differs, before and after. */
function changesOf(before, after, release) {
  const [old, fresh] = [linesOf(before, release), linesOf(after, release)];
  if (old.length !== fresh.length) throw new Error(`${old.length} lines became ${fresh.length}`);
  return old.flatMap((line, at) => (line === fresh[at] ? [] : [[line, fresh[at]]]));
}

function textOfCases() {
  const declarations = new Set();
  const calls = CALL_CASES.map(({ callee, parameters, budget }, at) => {
    const values = parameters.map((type, place) => `${type} %x${place}`).join(', ');
    const attribute = budget === undefined ? '' : `"${ATTRIBUTE}"="${budget}"`;
    declarations.add(`declare ${parameters[0]} @${callee}(${parameters})`);
    return `define void @call${at}(${values}) {\n %call${at} = call ${parameters[0]} @${callee}(${values}) ${attribute}\n ret void\n}`;
  });
  const sums = ARITHMETIC_CASES.map(([opcode, type, budget], at) => {
    const attachment = budget === undefined ? '' : `, !${ATTRIBUTE} !{!"${budget}"}`;
    return `define void @sum${at}(${type} %x, ${type} %y) {\n %sum${at} = ${opcode} ${type} %x, %y${attachment}\n ret void\n}`;
  });
  return [...declarations, ...calls, ...sums].join('\n');
}

for (const release of [14, 22]) {
  t.test(`every accuracy case, with LLVM ${release}`, async (t) => {
    const outcome = outcomeOf(() => resolveAccuracy(assemble(textOfCases(), release)));
    t.equal(verify(outcome.bitcode, release), '');
    const text = disassemble(outcome.bitcode, release);
    const calleeOf = (name) => new RegExp(`%${name} = call .*@([^(]+)`).exec(text)?.[1];
    t.strictSame(
      CALL_CASES.map((_, at) => [calleeOf(`call${at}`), diagnosticsIn(outcome, `call${at}`)]),
      CALL_CASES.map(({ target, diagnostics }) => [target, diagnostics]),
    );
    t.strictSame(
      ARITHMETIC_CASES.map((_, at) => calleeOf(`sum${at}`) === DIVIDE),
      ARITHMETIC_CASES.map(([, , , isReplaced]) => isReplaced),
    );
  });

  t.test(`a rewritten call keeps all but its callee, with LLVM ${release}`, async (t) => {
    const input = fixture(`passes/marked.${release}.bc`);
    const { bitcode } = resolveAccuracy(input);
    t.equal(verify(bitcode, release), '');
    const [before, after] = [input.bytes, bitcode].map((each) =>
      disassemble(each, release).replace(/([#!])\d+/g, '$1'),
    );
    const bodyOf = (text, name) => new RegExp(`@${name}\\([^]*?\n}`).exec(text)[0];
    t.equal(bodyOf(after, 'ignored'), bodyOf(before, 'ignored'));
    const renamed = bodyOf(before, 'kept')
      .replace(/_Z\d+__spirv_ocl_/g, '__ocl_svml_')
      .replace('sinf', 'sinf_ha');
    t.equal(bodyOf(after, 'kept'), renamed.replace(' (float, ...)', ''));
    t.match(after, `%q = call spir_func float @${DIVIDE}(float %x, float %y) #, !dbg !\n`);
    t.match(after, /%q = .*\n.*dbg.value\((metadata )?float %q,/);
    t.match(after, `declare spir_func float @${DIVIDE}(float, float)\n`);
    t.match(after, 'declare spir_func noundef float @__ocl_svml_sinf_ha(float noundef) #\n');
  });

  t.test(`a flag gains its value and nothing else changes, with LLVM ${release}`, async (t) => {
    const input = fixture(`passes/flags.${release}.bc`);
    const { bitcode } = resolveFlags(input, { preset: 'vc' });
    t.equal(verify(bitcode, release), '');
    const changes = changesOf(input.bytes, bitcode, release);
    const bare = (line) => line.replace(/extern(al|_weak) /, '').replace(/((?:constant|global) \w+) [^,]+/, '$1');
    t.strictSame(
      changes.map(([, line]) => bare(line)),
      changes.map(([line]) => bare(line)),
    );
    t.strictSame(
      changes.map(([, line]) => /(?:constant|global) ([^,]+)/.exec(line)[1]).join(),
      'i8 1,i32 1,i8 0,i8 0,i32 3,i1 true,i64 1,i64 1,double 0.000000e+00,i32 0,i8 1,i32 1',
    );
  });
}

t.test("IGC's library", async (t) => {
  const main = readFileSync(corpus('igc/main.bc'));
  const library = openPackage(main);
  const flags = listFlags(library);
  const changes = changesOf(main, resolveFlags(main).bitcode, 14);
  t.equal(changes.length, 18);
  t.strictSame(
    changes.map(([, line]) => /^@(\w+) = .* constant i32 [01], align 4$/.exec(line)?.[1]).sort(),
    flags.map(({ name }) => name),
  );
  t.equal(new Set(flags.flatMap(({ readers }) => readers)).size, 1116);

  const targets = new Set(Object.values(IGC_VARIANTS).flatMap(Object.values));
  const defined = new Set(library.symbols().flatMap(({ name, section }) => (section === null ? [] : name)));
  t.strictSame(
    [Object.keys(IGC_VARIANTS).length, targets.size, [...targets].filter((name) => defined.has(name)).length],
    [65, 162, 53],
  );

  const target = {
    triple: 'spir64',
    dataLayout: /target datalayout = "(.*)"/.exec(disassemble(library.extract({ func: '_Z3sinf' }).bitcode, 14))[1],
  };
  const optimised = (options) => {
    const { bitcode } = library.link(kernelOf({ _Z3sinf: undefined }, target), options);
    return run('opt', 14, ['-O2', '-S'], { input: bitcode }).stdout;
  };
  const loadOfFlag = new RegExp(`load .*@(${flags.map(({ name }) => name).join('|')})\\b`);
  t.match(optimised({}), loadOfFlag);
  t.notMatch(optimised({ flags: 'vc' }), loadOfFlag);

  const kernel = kernelOf({ _Z15__spirv_ocl_sinf: '4', _Z15__spirv_ocl_cosf: '2' }, target);
  const linked = library.link(kernel, { accuracy: true, flags: 'vc' });
  t.equal(verify(linked.bitcode, 14) + verify(linked.bitcode, 22), '');
  t.ok(linked.imported.includes('__ocl_svml_sinf'));
  t.match(linked.warnings, [{ code: 'accuracy-missing-variant', symbol: '__ocl_svml_cosf_ha' }]);
});

t.test('the passes inside a link give what they give around it, whatever the releases', async (t) => {
  const library = openPackage(corpus('igc/main.bc'));
  const budgets = { _Z15__spirv_ocl_sinf: '4', _Z3cosf: undefined };
  const kernels = [
    [kernelOf(budgets, { triple: 'spir64' }), 14],
    [kernelOf(budgets, { triple: 'spir64', llvm: 22 }), 22],
    [fixture('passes/marked.14.bc'), 14],
    [fixture('passes/marked.22.bc'), 22],
    [fixture('passes/flags.22.bc'), 22],
  ];
  for (const [kernel, release] of kernels) {
    const settings = { libraries: [library], allowMismatch: true };
    const set = { FastRelaxedMath: true };
    const inside = link(kernel, { ...settings, accuracy: true, set }).bitcode;
    const picked = resolveAccuracy(kernel);
    const around = resolveFlags(link(picked.bitcode, settings).bitcode, { set });
    t.ok(picked.rewrites.length + around.resolved.length > 0);
    t.equal(verify(inside, release), '');
    t.equal(disassemble(inside, release), disassemble(around.bitcode, release));
  }
});

t.test('accuracy on a module that has typed and opaque pointers', async (t) => {
  const libraries = [assemble('define ptr @opaque(ptr %p) { ret ptr %p }', 22)];
  const mixed = link(fixture('passes/marked.14.bc'), { libraries, require: ['opaque'] }).bitcode;
  const { bitcode, rewrites } = resolveAccuracy(mixed);
  t.strictSame(rewrites, resolveAccuracy(fixture('passes/marked.14.bc')).rewrites);
  t.equal(verify(bitcode, 22), '');
});

t.test("ROCm's constants get the values that its own modules give them", async (t) => {
  const ocml = readFileSync(corpus('rocm/ocml.bc'));
  const set = { __oclc_ISA_version: 'gfx90a', __oclc_daz_opt: true, __oclc_finite_only_opt: false };
  const own = ['isa_version_90a', 'daz_opt_on', 'finite_only_off'].map((name) =>
    linesOf(readFileSync(corpus(`rocm/oclc_${name}.bc`)), 15)
      .find((line) => line.startsWith('@'))
      .replace('linkonce_odr protected ', ''),
  );
  const changes = changesOf(ocml, resolveFlags(ocml, { set }).bitcode, 15);
  t.strictSame(changes.map(([, line]) => line).sort(), own.sort());
});
