// A library and a kernel to link against it, from a real producer of bitcode.
import { assemble, NEWEST_RELEASE, RELEASES as DEBIAN_RELEASES, run } from '../support/llvm.js';
import { randomProgram } from './programs.js';

const CLANG_FLAGS = {
  c: ['-x', 'c', '--target=x86_64-linux-gnu'],
  'c++': ['-x', 'c++', '-std=c++17', '--target=x86_64-linux-gnu'],
  opencl: ['-x', 'cl', '-cl-std=CL2.0', '--target=spir64'],
  cuda: ['-x', 'cuda', '-std=c++17', '--cuda-device-only', '--cuda-gpu-arch=sm_60', '-nocudainc', '-nocudalib'],
};
const PRODUCERS = ['llvm-stress', ...Object.keys(CLANG_FLAGS), 'rust'];
const RELEASES = [...DEBIAN_RELEASES, NEWEST_RELEASE];

let rustRelease;

function output(tool, release, flags, input) {
  return Buffer.from(run(tool, release, [...flags, '-o', '-'], { input }).stdout, 'latin1');
}

function withStress(random, release) {
  const size = random.pick([10, 100, 400]);
  // Only the newest release's assembler is at hand.
  const stress = Math.min(release, DEBIAN_RELEASES.at(-1));
  const moduleOf = (count) => {
    const texts = Array.from({ length: count }, () =>
      output('llvm-stress', stress, [`-seed=${random.below(2 ** 30)}`, `-size=${size}`]).toString(),
    );
    // Only a module's first lines name its source.
    return assemble(texts.map((text) => text.slice(text.indexOf('define'))).join(''), release);
  };
  return { release, flags: [`-size=${size}`], library: moduleOf(3), kernel: moduleOf(1) };
}

function withCompiler(random, language, compile) {
  return {
    library: compile('lib', randomProgram(random, language, 'lib', 3 + random.below(10))),
    kernel: compile('user', randomProgram(random, language, 'user', 2, ['lib_f0', 'nowhere'])),
  };
}

function withClang(random, language, release) {
  // ThinLTO is for hosts.
  const summary = ['c', 'c++'].includes(language) && random.oneIn(3) ? ['-flto=thin'] : [];
  const names = random.oneIn(2) ? ['-fno-discard-value-names'] : [];
  const flags = [`-O${random.below(4)}`, ...(random.oneIn(2) ? ['-g'] : []), ...summary, ...names];
  const compile = (_, text) =>
    output('clang', release, [...CLANG_FLAGS[language], ...flags, '-w', '-c', '-emit-llvm', '-'], text);
  return { release, flags, ...withCompiler(random, language, compile) };
}

function withRustc(random) {
  rustRelease ??= Number(/LLVM version: (\d+)/.exec(run('rustc', undefined, ['-vV']).stdout)[1]);
  const flags = [`-Copt-level=${random.below(4)}`, `-Cdebuginfo=${random.pick([0, 2])}`];
  const common = ['--crate-type=lib', '--edition=2021', '--emit=llvm-bc', '-Ccodegen-units=1'];
  const compile = (name, text) => output('rustc', undefined, [...common, ...flags, `--crate-name=${name}`, '-'], text);
  // A newer release reads an older one's bitcode.
  const release = RELEASES.find((known) => known >= rustRelease);
  return { release, flags, ...withCompiler(random, 'rust', compile) };
}

/** Consecutive seeds go through every pair of a producer and a release. */
export function generate(seed, random) {
  const producer = PRODUCERS[seed % PRODUCERS.length];
  const release = RELEASES[Math.floor(seed / PRODUCERS.length) % RELEASES.length];
  if (producer === 'rust') return { producer, ...withRustc(random) };
  return {
    producer,
    ...(producer === 'llvm-stress' ? withStress(random, release) : withClang(random, producer, release)),
  };
}

export const ROUND = PRODUCERS.length * RELEASES.length;
