import t from 'tap';
import { assertChecks, sequential } from '../support/checked-pack.js';
import { corpus } from '../support/llvm.js';

t.test("IGC's three modules", async (t) => {
  const [main, size32, size64] = ['main', 'size32', 'size64'].map((name) => corpus(`igc/${name}.bc`));
  assertChecks(t, { llvm: 14, mains: [main], size32, size64, split: sequential() });
  // Fewer sections than the default, since the checker starts processes for each, but with copies all the same.
  assertChecks(t, { llvm: 14, mains: [main], size32, size64, split: ['--strategy', 'auto', '--section-size', '50'] });
});

for (const [llvm, target] of [
  [14, 'cayman-r600--'],
  [16, 'barts-r600--'],
  [19, 'cypress-r600--'],
  [22, 'nvptx64--nvidiacl'],
]) {
  t.test(`libclc ${llvm}`, async (t) => {
    assertChecks(t, { llvm, mains: [corpus(`libclc-${llvm}/${target}.bc`)], split: sequential() });
  });
}

t.test("ROCm's opencl.bc", async (t) => {
  assertChecks(t, { llvm: 15, mains: [corpus('rocm/opencl.bc')], split: sequential() });
});

t.test("ROCm's ockl.bc", async (t) => {
  for (const size of [1000, 1]) assertChecks(t, { llvm: 15, mains: [corpus('rocm/ockl.bc')], split: sequential(size) });
});
