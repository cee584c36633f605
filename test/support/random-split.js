/** Options for `pack` that split a library in some random way. */
export function randomSplit(random) {
  return { strategy: 'sequential', sectionSize: random.pick([1, 2, 3, 1000]) };
}
