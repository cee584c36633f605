import t from 'tap';
import { STRATEGIES } from '#internal/strategy/built-in.js';
import { assertChecks } from '../support/checked-pack.js';
import { scratch } from '../support/cli.js';
import { corpus } from '../support/llvm.js';

// The checker starts several processes for each section, so the libraries are small ones.
t.test('every strategy', async (t) => {
  const rows = [
    ['__ockl_get_local_id', '__ockl_get_group_id'],
    ['__ockl_get_local_id', '__ockl_get_group_id', '__ockl_clz_u32'],
  ];
  const folder = scratch(t, { 'w.jsonl': rows.map((calls) => JSON.stringify({ calls })).join('\n') });
  for (const strategy of STRATEGIES.filter((name) => name !== 'sequential' && name !== 'per-function')) {
    const split = ['--strategy', strategy, '--workload', `${folder}/w.jsonl`];
    assertChecks(t, { llvm: 15, mains: [corpus('rocm/ockl.bc')], split });
  }
  assertChecks(t, { llvm: 15, mains: [corpus('rocm/asanrtl.bc')], split: ['--strategy', 'per-function'] });
});
