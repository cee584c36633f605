// One process for all parts, so that the loader is compiled once for each LLVM release.
import './loader/cases.js';
import './loader/programs.js';
import './loader/calls.js';
import './loader/again.js';
import './loader/splits.js';
import './loader/formats.js';
import './loader/refusals.js';
import './loader/corpus.js';
import './loader/pocl.js';
