// `diff` against what LLVM makes of one text in several releases.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { openPackage, pack } from '../../dist/index.js';
import { assemble, corpus, run } from '../support/llvm.js';

t.setTimeout(300_000);

const diff = (older, newer) => openPackage(older).diff(openPackage(newer));
const rewrite = (bytes, release) => Buffer.from(run('opt', release, ['-o', '-'], { input: bytes }).stdout, 'latin1');
const reasonsIn = (symbols) => Object.fromEntries(symbols.map(({ name, reasons }) => [name, reasons.join()]));

const LIBRARY = `
%S = type { i32, i64 }
@.str = private constant [3 x i8] c"hi\\00"
@limit = constant i32 7
@table = internal constant [2 x i32] [i32 1, i32 2]
declare void @print(i8* nocapture)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
define i32 @pure(i32 %x) readnone uwtable { %y = add i32 %x, 1
  ret i32 %y }
define i64 @field(%S* nocapture %p) argmemonly readonly { %q = getelementptr inbounds %S, %S* %p, i32 0, i32 1
  %v = load i64, i64* %q, align 8
  ret i64 %v }
define void @greet() { call void @print(i8* getelementptr ([3 x i8], [3 x i8]* @.str, i32 0, i32 0))
  ret void }
define <2 x i32> @lanes(<2 x i32> %v) { %w = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 1, i32 undef>
  ret <2 x i32> %w }
define internal i32 @helper() { %v = load i32, i32* getelementptr inbounds ([2 x i32], [2 x i32]* @table, i64 0, i64 1), align 4
  ret i32 %v }
define i32 @lookup() { %v = call i32 @helper()
  ret i32 %v }
define void @clear(i8* %p) { call void @llvm.memset.p0i8.i64(i8* %p, i8 0, i64 4, i1 false)
  ret void }
`;

/** Each edit, and the reasons that it must give. */
const EDITS = [
  ['add i32 %x, 1', 'add i32 %x, 2', { pure: 'body' }],
  ['readnone uwtable', 'readonly uwtable', { pure: 'attributes' }],
  ['(%S* nocapture', '(%S*', { field: 'attributes' }],
  ['define i32 @pure', 'define weak i32 @pure', { pure: 'linkage' }],
  ['define i32 @pure', 'define fastcc i32 @pure', { pure: 'type' }],
  ['@pure(i32 %x)', '@pure(i32 %x, i8 %unused)', { pure: 'type,body' }],
  ['type { i32, i64 }', 'type { i8, i64 }', { field: 'body' }],
  ['constant i32 7', 'constant i32 8', { limit: 'body' }],
  ['constant i32 7', 'global i32 7', { limit: 'attributes' }],
  ['i32 1, i32 2]', 'i32 1, i32 3]', { lookup: 'local' }],
  ['c"hi', 'c"ho', { greet: 'local' }],
  [/@print/g, '@show', { greet: 'body' }],
];

for (const release of [14, 16, 22]) {
  t.test(`LLVM 14 against ${release}`, async (t) => {
    const older = assemble(LIBRARY, 14);
    const against = (text) => diff(older, rewrite(assemble(text, 14), release));
    for (const text of [LIBRARY, LIBRARY.replaceAll('%S', '%S.54').replaceAll('@.str', '@.str.9')])
      t.match(against(text), { changed: { length: 0 }, incomparable: { length: 0 }, unchanged: 7 });
    for (const [from, to, expected] of EDITS) {
      const { changed, incomparable } = against(LIBRARY.replace(from, to));
      t.strictSame([reasonsIn(changed), incomparable], [expected, []], to);
    }
    // Releases have changed the arguments of this intrinsic, so only within one is a difference certain.
    const { changed, incomparable } = against(LIBRARY.replace('i64 4, i1', 'i64 5, i1'));
    const [certain, doubtful] = release === 14 ? [{ clear: 'body' }, {}] : [{}, { clear: 'body' }];
    t.strictSame([reasonsIn(changed), reasonsIn(incomparable)], [certain, doubtful]);
  });
}

t.test('a real library that a later release rewrote has no change', async (t) => {
  const clc = readFileSync(corpus('libclc-14/nvptx64--nvidiacl.bc'));
  t.match(diff(pack(clc).package, rewrite(clc, 16)), { unchanged: 9758 });
  const ockl = readFileSync(corpus('rocm/ockl.bc'));
  const { changed, incomparable } = diff(ockl, rewrite(ockl, 22));
  t.strictSame(changed, []);
  t.ok(
    incomparable.some(({ name }) => name === '__ockl_image_sample_lod_1D'),
    'its intrinsic has another name there',
  );
});
