// Every function is decoded and encoded again, and LLVM must print the module as it did before.
import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { IRBuilder, link, readModule } from '../../dist/index.js';
import { fixturePath } from '../support/fixtures.js';
import { assemble, corpus, disassemble, verify } from '../support/llvm.js';

/** A summary for link-time optimisation goes stale in any copy. */
const SUMMARY = /\n*(^\^\d+ = .*\n)*$(?![^])/m;
/** LLVM prints where in its memory a bundle's node is. */
const ADDRESS = /<0x[0-9a-f]+>/g;

function checkRoundTrip(t, name, bytes, release) {
  const module = readModule({ name, bytes });
  const print = (bitcode) => disassemble(bitcode, release).replace(SUMMARY, '').replace(ADDRESS, '');
  // Assigning a name counts as a change, even if it is the same name.
  for (const { blocks } of module.functions) for (const block of blocks.slice(0, 1)) block.name = `${block.name}`;
  t.equal(print(module.write()), print(bytes), name);
}

t.test('the fixtures of every release', async (t) => {
  for (const folder of ['records', 'programs']) {
    for (const file of readdirSync(fixturePath(folder))) {
      const release = /\.(3\.8|14|22|23)\.bc$/.exec(file)?.[1];
      if (release) checkRoundTrip(t, file, readFileSync(fixturePath(`${folder}/${file}`)), release);
    }
  }
});

t.test('a real library', async (t) => {
  checkRoundTrip(t, 'ocml.bc', readFileSync(corpus('rocm/ocml.bc')), 15);
});

const OPAQUE = assemble('define ptr @opaque(ptr %p) { ret ptr %p }', 22);
const withOpaque = (bytes) => link(bytes, { libraries: [OPAQUE], require: ['opaque'] }).bitcode;

t.test('a link of typed and opaque pointers', async (t) => {
  const names = ['atomics', 'attributes', 'constants', 'exceptions', 'inline-asm', 'instructions', 'types'];
  for (const file of names.flatMap((name) => [`${name}.7.bc`, `${name}.14.bc`])) {
    const mixed = withOpaque(readFileSync(fixturePath(`records/${file}`)));
    checkRoundTrip(t, file, mixed, 22);
    const typesIn = (bytes) =>
      readModule(bytes).functions.flatMap(({ instructions }) => instructions.map(({ type }) => String(type)));
    t.notMatch(typesIn(mixed).join(), '*');
  }
});

t.test('there, old and new pointers are one type', async (t) => {
  const old = `%pair = type { i32, float* }
    declare void @takes(%pair* byval, i8*)
    define float* @old(i32* %p, %pair* %q) {
      %cast = bitcast i32* %p to float*
      ret float* %cast
    }`;
  const module = readModule(withOpaque(assemble(old, 7)));
  const [owner, opaque, takes] = ['old', 'opaque', 'takes'].map((name) => module.getFunction(name));
  const [[p, q], [cast, ret]] = [owner.arguments, owner.instructions];
  t.equal(new Set([p.type, q.type, cast.type, opaque.returnType, module.types.named('pair').fields[1]]).size, 1);
  const build = new IRBuilder(ret);
  build.createCall(takes, [q, cast]).attributes = takes.attributes;
  ret.setOperand(0, build.createCall(opaque, [cast], 'r'));
  t.equal(verify(module.write(), 22), '');
  t.match(
    disassemble(module.write(), 22),
    /call void @takes\(ptr byval\(%pair\) %q, ptr %cast\)\n.*@opaque\(ptr %cast\)\n *ret ptr %r/,
  );
});
