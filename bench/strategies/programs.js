// Real programs' imports from splits of a real library, to be timed in LLVM.
import { readFileSync } from 'node:fs';
import { viewOf } from '#internal/base/target.js';
import { contentsOf, Trial } from '#internal/compare/trial.js';
import { Planner } from '#internal/core/planner.js';
import { ScannedLibrary } from '#internal/core/scanned-library.js';
import { Files } from '#internal/files/files.js';
import { headerStyle, LOADERS } from '#internal/header/header.js';
import { openModules } from '#internal/commands/pack.js';
import { PACK_OPTIONS } from '#internal/commands/shared/pack-options.js';
import { checkOptions } from '#internal/options/check.js';
import { loadMeasurer } from '#internal/measure/measurer.js';
import { splitAndWrite } from '#internal/pack/write-package.js';
import { resolveWorkload } from '#internal/strategy/choice.js';

export const programsIn = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);

export class Subject {
  constructor({ mains, sizes, workload, llvm = 14 }) {
    const loader = LOADERS[headerStyle().format];
    const options = checkOptions(PACK_OPTIONS, sizes ?? {});
    const library = new ScannedLibrary(openModules(new Files(), [mains].flat(), options), false, loader);
    const { symbols } = library;
    const defined = new Set(
      Array.from(symbols.all(viewOf(64))).flatMap((at) => (symbols.isBuiltin(at) ? symbols.name(at) : [])),
    );
    this.planner = new Planner(library, false, loader);
    this.measurer = loadMeasurer({ llvmConfig: `llvm-config-${llvm}` });
    this.programs = programsIn(workload).filter(({ calls }) => calls.some((name) => defined.has(name)));
    this.trial = new Trial(this.planner, this.#resolve(this.programs), 64, true);
  }

  /** For every `stride`th program: its place, its counts, and an import that `timeAll` can time. */
  importsFrom(entrant, learnt = this.programs, stride = 1) {
    const { planner, trial, measurer } = this;
    const written = splitAndWrite(planner, entrant, this.#resolve(learnt));
    const places = trial.all.filter((place) => place % stride === 0);
    return trial.scoreSplit(written, contentsOf(written), places).map(({ score: { counts, timed } }, at) => ({
      place: places[at],
      counts: [...counts],
      time: () => measurer.measure(timed),
    }));
  }

  #resolve(programs) {
    return resolveWorkload(this.planner.library, { name: 'workload', programs });
  }
}

/** Gives each import `ms`, its best time in rounds over all of them, which is that of the machine at its quietest. */
export function timeAll(imports, rounds) {
  for (let round = 0; round < rounds; round++) {
    for (const one of imports) one.ms = Math.min(one.ms ?? Infinity, one.time());
  }
}
