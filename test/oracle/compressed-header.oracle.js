import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { run } from '../support/llvm.js';
import { takeApart } from '../support/package-pieces.js';

const programWith = (recipe) => `#include "lib.h"
#include <stdio.h>
#include <zlib.h>
static unsigned char package[1 << 20], bitcode[1 << 20];
int main(int argc, char **argv) {
  FILE *output = fopen(argv[argc - 1], "wb");
  if (!fread(package, 1, sizeof package, fopen(argv[1], "rb"))) return 1;
  for (int id = 0, status; id < LIB_SECTION_COUNT; ++id) {
    z_stream z = {0};
    ${recipe}
    if (status != Z_STREAM_END) return 1;
    fwrite(bitcode, 1, lib_inflated_size(id), output);
  }
  return fclose(output);
}`;

t.test("the lines in the c header's comment inflate every section", async (t) => {
  const options = { sectionSize: 2, headerPrefix: 'lib', compress: true };
  const { package: bytes, header } = pack(fixture('programs/classes.14.bc'), options);
  const [recipe] = /inflateInit2.*inflateEnd\(&z\);/s.exec(header);
  const folder = scratch(t, { 'lib.h': header, 'lib.bifbc': bytes, 'main.c': programWith(recipe) });
  const [source, program, input, output] = ['main.c', 'main', 'lib.bifbc', 'out'].map((name) => join(folder, name));
  run('gcc', undefined, ['-std=c99', '-Wall', '-Werror', source, '-o', program, '-lz']);
  run(program, undefined, [input, output]);
  t.ok(readFileSync(output).equals(Buffer.concat(takeApart(bytes).sections)));
});
