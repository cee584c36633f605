// What `npm start` runs: packs the sample library, and links the sample kernel against it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openPackage, pack } from 'bifpack';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

const { package: bytes, header, summary } = pack(here('builtins.14.bc'), { strategy: 'family', sectionSize: 2 });
mkdirSync('build/sample', { recursive: true });
writeFileSync('build/sample/builtins.bifbc', bytes);
writeFileSync('build/sample/builtins.h', header);
console.log(
  `Packed ${summary.symbols} symbols into ${summary.sections} sections: build/sample/builtins.bifbc and builtins.h\n`,
);

const library = openPackage(bytes);
for (const { name, demangled } of library.symbols('_Z*').filter(({ linkage }) => linkage === 'external')) {
  const ids = library.deps(name).sections.map(({ id }) => id);
  console.log(`  ${demangled.padEnd(48)} needs sections ${ids.join(' ')}`);
}

const { imported, undefined: left } = library.link(here('kernel.14.bc'));
console.log(`\nLinking a kernel that calls sin imports ${imported.join(', ')}`);
console.log(`and leaves to the compiler ${left.map(({ name }) => name).join(', ')}`);
library.close();
