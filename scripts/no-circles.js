// A lint rule against files that import each other. The usual one overlooks imports of types, which tie files as much.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import typescript from 'typescript';

const known = new Map();

function importsOf(file) {
  if (!known.has(file)) {
    const { importedFiles } = typescript.preProcessFile(readFileSync(file, 'utf8'));
    const paths = importedFiles.map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '.ts')));
    known.set(file, paths.filter(existsSync));
  }
  return known.get(file);
}

function shortestCircle(start) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    for (const next of importsOf(file)) {
      if (next === start) return [...chain, start];
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
}

export default {
  create: (context) => ({
    Program(node) {
      const circle = shortestCircle(context.filename)?.map((file) => relative(context.cwd, file));
      if (circle) context.report({ node, message: `A circle of files: ${circle.join(' -> ')}` });
    },
  }),
};
