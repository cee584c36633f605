/** A strategy that puts each group in any of a few sections, and copies some of what may be copied. */
function randomPlan(random) {
  return ({ symbols }) => {
    const sections = Array.from({ length: 1 + random.below(symbols.length) }, () => []);
    const homes = new Map(symbols.map(({ group }) => [group, random.pick(sections)]));
    for (const { name, group } of symbols) homes.get(group).push(name);
    const copied = symbols.filter(({ isCopyable }) => isCopyable && random.oneIn(2)).map(({ name }) => name);
    return { sections, copied, fillsEntrySections: random.oneIn(2) };
  };
}

/** Options for `pack`: a random plan half of the time, and otherwise one of the built-in strategies. */
export function randomSplit(random) {
  if (random.oneIn(2)) return { strategy: randomPlan(random) };
  return random.pick([
    { strategy: 'sequential', sectionSize: random.pick([1, 3, 1000]) },
    { strategy: 'size', sectionBytes: random.pick([100, 1000]) },
    ...['auto', 'family', 'per-function', 'call-graph'].map((strategy) => ({ strategy })),
  ]);
}
