import { readFileSync } from 'node:fs';
import { IRBuilder, openPackage, readModule } from '../../dist/index.js';
import * as bench from '../support.js';

function withWrappedSine(kernel) {
  const module = readModule(kernel);
  const sine = module.functions.find(({ name }) => name.includes('sin'));
  const { callingConvention } = sine;
  const wrapper = module.addFunction('wrapper', sine.valueType, { linkage: 'internal', callingConvention });
  const build = new IRBuilder(wrapper.appendBlock());
  const call = build.createCall(sine, wrapper.arguments);
  call.callingConvention = callingConvention;
  build.createRet(call);
  sine.replaceAllUsesWith(wrapper);
  return module.write();
}

export default function () {
  const library = bench.scratch('embedding.bifbc');
  bench.run(bench.bifpack('pack', ...bench.igcArguments(), '-o', library));
  const [opened, kernel] = [openPackage(library), readFileSync(bench.MEDIAN_KERNEL)];
  const many = (work) => () => Array.from({ length: 200 }, work);
  const [alone, edited] = bench.bestTimes(
    8,
    many(() => opened.link(kernel)),
    many(() => opened.link(withWrappedSine(kernel))),
  );
  opened.close();
  bench.note('a warm link', bench.ms(alone / 200));
  bench.target(
    'reading a kernel, wrapping a builtin and linking, against the link',
    edited / alone,
    { atMost: 3 },
    bench.ms(edited / 200),
  );
}
