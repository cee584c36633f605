import { View } from '../abi/symbols.js';
import type { Target } from '../base/target.js';

/** What is known of a package beyond its symbols. */
export interface Facts {
  readonly producers: readonly string[];
  /** Those of the two entry sections. */
  readonly targets: { readonly 32: Target; readonly 64: Target };
  readonly hasSizeModule: { readonly 32: boolean; readonly 64: boolean };
  readonly strategy?: string;
}

/** @param views for each module, those that it serves */
export function factsOf(modules: readonly (Target & { readonly producer: string })[], views: readonly View[]): Facts {
  const targetFor = (view: View) => {
    const { triple, dataLayout } = modules[Math.max(0, views.indexOf(view))];
    return { triple, dataLayout };
  };
  return {
    producers: [...new Set(modules.map(({ producer }) => producer))],
    targets: { 32: targetFor(View.Narrow), 64: targetFor(View.Wide) },
    hasSizeModule: { 32: views.includes(View.Narrow), 64: views.includes(View.Wide) },
  };
}

export function parseFacts(json: Buffer): Facts | undefined {
  try {
    const facts = JSON.parse(json.toString()) as Facts;
    const texts = [
      ...facts.producers,
      ...[facts.targets[32], facts.targets[64]].flatMap((to) => [to.triple, to.dataLayout]),
    ];
    const isSound = [...texts, facts.strategy ?? ''].every((text) => typeof text === 'string');
    return isSound && Array.isArray(facts.producers) && facts.hasSizeModule ? facts : undefined;
  } catch {
    return undefined;
  }
}
