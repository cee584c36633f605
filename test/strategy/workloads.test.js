// Workloads as people write them, seen through what a strategy is handed.
import t from 'tap';
import { pack } from '../../dist/index.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const [SIN, SIN4, COS, POW] = ['_Z3sinf', '_Z3sinDv4_f', '_Z3cosf', '_Z3powff'];
const LIBRARY = tinyModule([SIN, SIN4, COS, POW, 'fma', 'mad'].map((name) => ({ name })));

function read(text) {
  let seen;
  const strategy = ({ symbols, workload }) => ((seen = workload), [symbols.map(({ name }) => name)]);
  pack(LIBRARY, { strategy, workload: Buffer.from(text) });
  return seen;
}

t.test('every form of two programs', async (t) => {
  const rows = [
    { name: 'blur', calls: [SIN, POW] },
    { name: 'wave', calls: [COS] },
  ];
  const lines = rows.map((row) => JSON.stringify(row));
  for (const text of [
    lines.join('\n'),
    `\r\n# kernels\r\n// two\r\n${lines.join(',\r\n\r\n')}\r\n`,
    lines.join('\n').replaceAll('calls', 'Calls'),
    ['Kernels', ...lines].join('\n'),
    JSON.stringify(rows, null, 2),
    rows.map((row) => JSON.stringify(row, null, 2)).join('\n'),
    `program,builtin\r\nblur,${SIN}\r\nwave,${COS}\r\nblur,${POW}\r\n`,
    ['```csv', 'program,builtin', `blur,${SIN}`, `wave,${COS}`, `blur,${POW}`, '```'].join('\n'),
    `blur,${SIN}\nBLUR,${POW}\nwave,${COS}`,
    `Calls of 2026\nblur ${SIN}\nblur ${POW}\nwave ${COS}`,
    `Our kernels;;\n;;\n"Kernel";"Function"\n"blur";"sin(float)"\n;"pow(float, float)"\n"wave";"cos"`,
    `builtin\tprogram\n${SIN}\tblur\npow\tblur\nbuiltin\tprogram\ncos\twave`,
    'blur, sin(float), pow(float, float)\nwave, cos(float)',
    `name,calls\nblur,"${SIN}, ${POW}"\nwave,${COS}`,
  ]) {
    t.strictSame(read(text), rows, JSON.stringify(text));
  }
});

t.test('a list is one program', async (t) => {
  const calls = (text) => read(text).map((program) => program.calls);
  for (const text of ['fma\nmad\n', '# used\r\n fma \r\n\r\nmad', 'fma, mad', '"fma";"mad"', '["fma", "mad"]']) {
    t.strictSame(calls(text), [['fma', 'mad']], JSON.stringify(text));
  }
  t.strictSame(calls('sin'), [[SIN, SIN4]]);
  t.strictSame(calls('sin(float vector[4]) pow(float, float)'), [[SIN4, POW]]);
  t.strictSame(calls('fma, cos\nmad, pow'), [['fma', COS, 'mad', POW]]);
  t.strictSame(calls(`printf ${COS}\n${SIN} ${POW}`), [['printf', COS, SIN, POW]]);
});

t.test('weights', async (t) => {
  const rows = [{ name: 'blur', calls: ['fma', 'mad'], weight: 2.5 }];
  t.strictSame(read(JSON.stringify(rows[0])), rows);
  t.strictSame(read('program,builtin,weight\nblur,fma,2.5\nblur,mad,'), rows);
});

t.test('what is wrong or ambiguous is refused, with its line', async (t) => {
  for (const [text, message] of [
    ['{"calls":["fma"]}\n{"name":"c"}', /line 2 needs "calls"/],
    ['{"calls":["fma"]}\n\n{"calls":["fma"],"wieght":2}', /line 3 has the key "wieght"/],
    ['{"calls":["fma"]\n{"calls":["mad"]}', /line 1 is not JSON/],
    ['{"calls":["fma"],"weight":0}', /line 1 has a weight that is not a positive number/],
    ['program,builtin,count\nblur,fma,3', /line 1 has the column "count"/],
    ['blur,fma,3\nwave,mad,2', /line 2 has the number 2; add the title line/],
    ['program;builtin;weight\nblur;fma;1\nblur;mad;2', /line 3 gives blur a second weight/],
    ['program,builtin\n,fma', /line 2 names no program/],
    ['program,builtin\n"box\nblur",fma', /line 2 has a quote that is not closed/],
    ['{"name": "blur",\n"calls": [fma\n]}', /^.*line 1 is not JSON.*$/],
    ['blur,fma\nsin,mad', /both a builtin, sin, and blur, which is none; add the title line/],
    ['\n', /no builtin/],
    ['tan', /defines none of its names \(tan\)/],
  ]) {
    t.throws(() => read(text), { code: 'bad-workload', message });
  }
});
