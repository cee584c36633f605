import t from 'tap';
import { mapPayloads } from '../../dist/index.js';
import { bifpack } from '../support/cli.js';
import { fixturePath } from '../support/fixtures.js';

const shader = fixturePath('payload/shader.22.bc');
const payload = (words) => bifpack(['payload', shader, ...words.split(' ')]);

t.test('the text names elements, trimming, padding and reserved bytes', async (t) => {
  const lines = [
    '@pixel',
    '  #1 sampleLptr: 3 [u v r]; cube; zero lod left out; padded v r; trimmed ai',
    '  #3 ldmcsptr: 2 [x y]; trimmed z; live but not mapped: lod',
    '  #4 intatomictyped: 3 [u v r]',
    '  #5 RTWrite: 4 [red green blue alpha]; reserves source0Alpha depth stencil; left SIMD16 64 B; right SIMD16 invalid',
    '  #6 RTDualBlendSource: 8 [red green blue alpha red1 green1 blue1 alpha1]; reserves oMask; left SIMD16 32 B',
    '  #7 URBWrite: 3 [x0 y0 z0]; trimmed w0 x1 y1 z1 w1',
    'no mapping (unsupported): DCL x1',
    '6 messages on dg2',
  ];
  t.strictSame(payload('--platform dg2 --simd 16 --function pixel'), {
    status: 0,
    stdout: `${lines.join('\n')}\n`,
    stderr: '',
  });
});

t.test('several platforms are shown where they differ', async (t) => {
  const { stdout } = payload('--platform tgl dg2 --platform lnl --function pixel');
  t.match(stdout, /#1 sampleLptr differs:\n +tgl, lnl: 1 \[u\].*\n +dg2: 3 \[u v r\]/);
  t.match(stdout, /#4 intatomictyped: 3/);
  t.match(stdout, /lnl: .*left SIMD8 n\/a, SIMD16 64 B/);
  t.match(stdout, /the platforms differ on 3\n$/);
});

t.test('a malformed call fails the run, and is reported among the others', async (t) => {
  const { status, stdout, stderr } = payload('--platform tgl');
  t.equal(status, 1);
  t.match(stderr, /some calls are malformed/);
  t.match(stdout, /@odd "calls\\0A\n.*\n@flawed\n {2}#0 URBWrite: error: .*\[urb-mask-range\]/);
  t.match(stdout, /30 messages on tgl; 7 with an error\n$/);
});

t.test('the JSON is the API result: one report, or a list of them', async (t) => {
  const reports = mapPayloads(shader, { platform: ['tgl', 'pvc'] });
  t.strictSame(JSON.parse(payload('--platform tgl --json').stdout), reports[0]);
  t.strictSame(JSON.parse(payload('--platform tgl,pvc --json').stdout), reports);
  t.strictSame(JSON.parse(payload('--platform tgl --function silent --json').stdout), {
    platform: 'tgl',
    messages: [],
  });
});

t.test('wrong usage', async (t) => {
  t.match(payload('--json'), { status: 2, stderr: /platform/ });
  t.match(payload('--platform xe'), { status: 2, stderr: /"xe"; it must be one of/ });
  t.match(payload('--platform tgl --simd 64'), { status: 2, stderr: /simd/ });
});
