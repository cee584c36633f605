// Every kind of attachment that LLVM knows, with nodes of every shape, on instructions of every sort.
import t from 'tap';
import { readModule } from '../../dist/index.js';
import { assemble, verify } from '../support/llvm.js';

const NODES = {
  empty: '!{}',
  zero: '!{i64 0}',
  three: '!{i64 3}',
  eight: '!{i64 8}',
  huge: '!{i64 8589934592}',
  bounds: '!{i32 1, i32 5}',
  ulps: '!{float 2.5}',
  nothing: '!{null}',
  gaps: '!{null, null}',
  loop: '!{null, !{!"llvm.loop.unroll.disable"}}',
  word: '!{!"address"}',
  words: '!{!"a", !"b"}',
  nested: '!{!{!"a", !"b"}}',
  token: '!{!"int", i1 false}',
  weight: '!{!"branch_weights", i32 1}',
  weights: '!{!"branch_weights", i32 1, i32 2}',
  expected: '!{!"branch_weights", !"expected", i32 1, i32 2}',
  weightless: '!{!"branch_weights", !"a", !"b"}',
  values: '!{!"VP", i32 0, i64 9, i64 1, i64 9}',
  odd: '!{!"VP", i32 0, i64 9, i64 1}',
  unknown: '!{!"unknown", !"pass"}',
  scopes: '!{!{!"scope", !{!"domain"}}}',
  domainless: '!{!{!"scope", !{}}}',
  group: 'distinct !{}',
  tag: '!{!{!"int", !{!"root"}, i64 0}, !{!"int", !{!"root"}, i64 0}, i64 0}',
  stacks: '!{!{!{i64 1}, !"cold"}}',
  types: '!{!{i64 0, !"_ZTSFvE.generalized"}}',
};

/** For each kind, a node and the name or opcode of an instruction that must take it. */
const VALID = {
  fpmath: ['ulps', 'sum'],
  range: ['bounds', 'number'],
  nonnull: ['empty', 'pointer'],
  nofree: ['empty', 'cast'],
  align: ['eight', 'pointer'],
  dereferenceable: ['three', 'cast'],
  dereferenceable_or_null: ['three', 'pointer'],
  captures: ['word', 'store'],
  'invariant.group': ['empty', 'store'],
  'noalias.addrspace': ['bounds', 'number'],
  'alias.scope': ['scopes', 'store'],
  noalias: ['scopes', 'call'],
  tbaa: ['tag', 'number'],
  'llvm.access.group': ['group', 'store'],
  mmra: ['nested', 'fence'],
  annotation: ['words', 'sum'],
  prof: ['weights', 'br'],
  'llvm.loop': ['loop', 'br'],
  callsite: ['three', 'call'],
  memprof: ['stacks', 'call'],
  alloc_token: ['token', 'call'],
  callee_type: ['types', 'call'],
};
const OTHERS =
  `DIAssignID tbaa.struct invariant.load nontemporal llvm.mem.parallel_loop_access make.implicit unpredictable
  callees irr_loop llvm.preserve.access.index noundef nosanitize pcsections coro.outside.frame`.split(/\s+/);

const bodyOf = (name) => `define void @${name}(i8** %p, i32* %q, i1 %c, float %x) {
  %slot = alloca i32
  %pointer = load i8*, i8** %p
  %number = load i32, i32* %q
  %cast = inttoptr i32 %number to i8*
  %sum = fadd float %x, %x
  %chosen = select i1 %c, i32 1, i32 2
  store i8* %cast, i8** %p
  store i32 %chosen, i32* %q
  fence seq_cst
  call void @callee()
  br i1 %c, label %a, label %b
a:
  switch i32 %number, label %b [i32 0, label %b]
b:
  ret void
}`;
const names = Object.keys(NODES);
const TEXT = [
  'declare void @callee()',
  ...names.map(bodyOf),
  `!nodes = !{${names.map((_, at) => `!${at}`)}}`,
  ...names.map((name, at) => `!${at} = ${NODES[name]}`),
].join('\n');

for (const release of [14, 22]) {
  t.test(`LLVM ${release} accepts every attachment that we do`, async (t) => {
    const bytes = assemble(TEXT, release);
    for (const kind of [...Object.keys(VALID), ...OTHERS]) {
      const module = readModule(bytes);
      const accepted = [];
      for (const [at, node] of module.namedMetadata.get('nodes').entries()) {
        for (const instruction of module.getFunction(names[at]).instructions) {
          try {
            instruction.metadata.set(kind, node);
            accepted.push(`${names[at]},${instruction.name || instruction.opcode}`);
          } catch (error) {
            if (error.code !== 'invalid-ir') throw error;
          }
        }
      }
      t.equal(verify(module.write(), release), '', kind);
      if (VALID[kind]) t.ok(accepted.includes(String(VALID[kind])), `${kind} takes ${VALID[kind]}`);
    }
  });
}
