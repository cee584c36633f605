import { createHash } from 'node:crypto';

/** All that a package says of itself, as JSON would hold it, and what an extraction from it defines. */
export function answersOf(openPackage, input) {
  const opened = openPackage(input);
  const digestOf = (id) => createHash('sha256').update(opened.section(id)).digest('hex');
  const viewOf = (pointerSize) => {
    const symbols = opened.symbols('', { pointerSize });
    const needsOf = (name) => {
      const { sections, symbols: reached, externals } = opened.deps(name, { pointerSize });
      return [sections.map(({ id }) => id), reached.map((symbol) => symbol.name), externals].join(' | ');
    };
    const defined = symbols.filter(({ section }) => section !== null);
    return { ...opened.inspect({ pointerSize }), symbols, needs: defined.map(({ name }) => needsOf(name)) };
  };
  const extracted = openPackage(opened.extract({ func: 'through_alias' }).bitcode).deps('through_alias').symbols;
  return {
    views: [32, 64].map(viewOf),
    sections: Array.from({ length: opened.sectionCount }, (_, id) => digestOf(id)),
    verification: opened.verify(),
    extracted: extracted.map(({ name, kind, linkage }) => ({ name, kind, linkage })),
  };
}
