import { readFileSync } from 'node:fs';
import { IRBuilder, openPackage, readModule } from '../../dist/index.js';
import * as bench from '../support.js';

function withWrappedSine(kernel) {
  const module = readModule(kernel);
  const sine = module.functions.find(({ name }) => name.includes('sin'));
  const { callingConvention } = sine;
  const wrapper = module.addFunction('wrapper', sine.valueType, { linkage: 'internal', callingConvention });
  const build = new IRBuilder(wrapper.appendBlock());
  build.createRet(build.createCall(sine, wrapper.arguments));
  sine.replaceAllUsesWith(wrapper);
  return module.write();
}

/** In a process of its own, so that the memory is the service's alone. */
function benchService(library) {
  const words = [process.execPath, bench.repository('bench/service.js'), library, bench.MEDIAN_KERNEL];
  const { loop, pool, stall, megabytes } = JSON.parse(bench.run(words));
  bench.target(
    '500 links at once through openPackageAsync, against a loop',
    pool / loop,
    { atMost: 1.5 },
    bench.ms(pool),
  );
  bench.target("the event loop's longest stall meanwhile, in ms", stall, { atMost: 50 });
  bench.target("that process's peak memory, in MB", megabytes, { atMost: 400 });
}

export default function () {
  const library = bench.scratch('embedding.bifbc');
  bench.run(bench.bifpack('pack', ...bench.igcArguments(), '-o', library));
  const [opened, kernel] = [openPackage(library), readFileSync(bench.MEDIAN_KERNEL)];
  const [alone, edited] = bench.bestTimes(
    16,
    bench.warm(() => opened.link(kernel)),
    bench.warm(() => opened.link(withWrappedSine(kernel))),
  );
  opened.close();
  benchService(library);
  bench.note('a warm link', bench.ms(alone));
  bench.target(
    'reading a kernel, wrapping a builtin and linking, against the link',
    edited / alone,
    { atMost: 3 },
    bench.ms(edited),
  );
}
