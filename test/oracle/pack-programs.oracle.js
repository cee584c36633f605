import { join } from 'node:path';
import t from 'tap';
import { assertChecks, sequential } from '../support/checked-pack.js';
import { scratch } from '../support/cli.js';
import { fixturePath } from '../support/fixtures.js';
import { run } from '../support/llvm.js';

const SOURCE = `
#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape { virtual ~Shape() = default; virtual double area() const = 0; };
struct Square : Shape {
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }
  double side;
};
static std::map<std::string, int> counts{{"first", 1}};

int count(const std::string &word) { return ++counts[word]; }
std::unique_ptr<Shape> square(double side) {
  if (side < 0) throw std::invalid_argument("a negative side");
  return std::make_unique<Square>(side);
}
double median(std::vector<double> values) {
  static thread_local int calls;
  std::sort(values.begin(), values.end());
  return ++calls + values.at(values.size() / 2);
}
`;

for (const llvm of [14, 22]) {
  t.test(`C++ with its standard library, by clang ${llvm} -g -O1`, async (t) => {
    const cwd = scratch(t, { 'library.cpp': SOURCE });
    run('clang++', llvm, ['-std=c++17', '-g', '-O1', '-c', '-emit-llvm', 'library.cpp'], { cwd });
    const mains = [join(cwd, 'library.bc')];
    for (const size of [1000, 1]) assertChecks(t, { llvm, mains, split: sequential(size) });
    assertChecks(t, { llvm, mains, flags: ['--strip-debug', '--discard-value-names'], split: sequential(10) });
  });

  t.test(`unnamed types keep their bodies in LLVM ${llvm}`, async (t) => {
    assertChecks(t, { llvm, mains: [fixturePath(`records/types.${llvm}.bc`)], split: sequential(1) });
  });
}
