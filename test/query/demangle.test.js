import t from 'tap';
import { demangle, plainName } from '#internal/base/demangle.js';

t.test('names that builtin libraries use', async (t) => {
  const expected = {
    _Z3sinf: 'sin(float)',
    _Z3foov: 'foo()',
    _Z6vload4mPU3AS1Kf: 'vload4(unsigned long, float const AS1*)',
    _Z3mixDv4_fS_S_: 'mix(float vector[4], float vector[4], float vector[4])',
    _ZNK2ns5Shape4areaERKS0_: 'ns::Shape::area(ns::Shape const&) const',
    _Z3maxIiLi4EET_S0_: 'int max<int, 4>(int)',
  };
  for (const [name, text] of Object.entries(expected)) t.equal(demangle(name), text);
  t.strictSame(Object.keys(expected).map(plainName), ['sin', 'foo', 'vload4', 'mix', 'area', 'max']);
});

t.test('anything else has no answer', async (t) => {
  for (const name of ['sin', '_Z', '_Z9short', '_Z1fS5_', '_Z1fPFvvE', `_Z1f${'P'.repeat(1e5)}i`])
    t.equal(demangle(name), undefined);
});
