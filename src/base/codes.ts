/**
 * Every diagnostic's code, by topic, with what it means. A code never changes its meaning. After an edit, build and
 * run `node scripts/codes.js > docs/diagnostics.md`. Import only the type, so that the text stays out of the bundles.
 */
export const CODES = {
  'Usage and files': {
    usage: 'An argument or option is unknown, missing or wrong. A command then exits with 2.',
    'cannot-read': 'The system refused to read a file.',
    'cannot-write': 'An output could not be written, or a depfile cannot name one of its paths.',
    changed: 'An input was written to or replaced while it was being read.',
    'empty-list': 'An `@list` names no file.',
    'no-match': 'A glob matches no file.',
    'not-utf-8': 'A text file is in another encoding.',
    'output-is-input': 'An output would replace an input, or a text output would replace bitcode.',
    'output-twice': 'Two outputs are one file, or would be on a system that ignores case.',
    'no-assembler': 'A `.ll` input needs `llvm-as`, which did not run.',
    'no-disassembler': 'A `.ll` output needs `llvm-dis`, which did not run.',
    'bad-assembly': '`llvm-as` refused a `.ll` input.',
  },
  'Bitcode and packages': {
    'not-bitcode': 'An input is empty or of another format. The message names the tool that unpacks it, if one does.',
    truncated: 'The bitcode ends too early.',
    'malformed-bitcode': 'The bitcode breaks a rule of the format.',
    'unknown-record': 'The bitcode has a record or block that bifpack does not know, usually from a newer LLVM.',
    'unsupported-bitcode': 'The bitcode is valid, but bifpack cannot copy it safely.',
    'malformed-archive': 'An archive is truncated or damaged.',
    'skipped-member': 'Warning: members of an archive that are not bitcode were left out.',
    'damaged-package': "A package's table, index or section fails its check.",
    'newer-package': 'A package has a later format than this release reads.',
    'wrong-dictionary': '`verify` found a section that does not hold or need what the index says.',
    'wrong-header': "`verify` found that a header has been edited, or is another package's.",
    'unknown-section': 'A package has no section with that id.',
    'unknown-symbol': 'Nothing defines a name that was asked for.',
  },
  Packing: {
    'appending-mismatch': 'Appending arrays of one name, such as `llvm.used`, have different types or properties.',
    'duplicate-definition': 'Warning: two inputs define a name differently, though its linkage says that they agree.',
    'hash-collision': 'Two names have the same hash, so an `igc-graph` header cannot tell them apart.',
    'indirect-reference': "Warning: a function is reached by something other than a call, which IGC's loader misses.",
    'over-size-limit': 'Warning: the package exceeds its size limit.',
    'bad-plan': "A plan, or a strategy's result, is malformed or does not fit the library.",
    'bad-workload': 'A workload is malformed, or calls nothing that the library defines.',
    'unknown-builtin':
      'Warning: a workload calls names that the library lacks. For `compare --package` it is an error.',
    'strategy-failed': 'A strategy of your own did not load, or threw.',
    'bad-config': "A batch's config file is not JSON, or has a wrong key or value.",
    'cache-not-written': 'Warning: a job was packed, but its cache entry could not be saved.',
  },
  Linking: {
    'undefined-symbol': 'A name stays undefined under `--no-undefined`.',
    'type-mismatch': 'A call does not fit the type of its definition. A warning under `--allow-mismatch`.',
    'calling-convention-mismatch':
      'A call has another convention than its definition. A warning under `--allow-mismatch`.',
    'pointer-width-mismatch': 'Two modules have different pointer widths. A warning under `--allow-mismatch`.',
    'target-mismatch': 'Warning: a kernel and a library are for different targets.',
    'module-flag-conflict':
      "Module flags disagree. The flag's own behavior decides whether it is an error or a warning.",
    'comdat-conflict': 'Two comdats of one name cannot be combined.',
    'release-conflict': 'Modules of two LLVM releases mean different things by the same records.',
    'call-without-location': 'A call has no debug location, and LLVM requires one for a callee with debug information.',
    'static-optimized-away':
      "A second link needs a library's variable that the first imported, and `opt` has removed since.",
  },
  'Flags and accuracy': {
    'bad-flag-values': 'A file of flag values is not a JSON object, or has a wrong name or value.',
    'flag-missing-value': 'A flag or constant needs a value, and nothing gives one.',
    'flag-type-mismatch': "A flag's value does not fit the type of its global.",
    'flag-default':
      "Warning: the kernel does not settle a constant, so it got the more accurate value or clang's default.",
    'bad-accuracy-table': 'A table of accuracy variants is malformed.',
    'accuracy-below-one': 'A call asks for more accuracy than any variant has.',
    'accuracy-type-clash': "A variant's name belongs to something of another type.",
    'accuracy-bad-metadata': "A division's accuracy node does not start with a string.",
    'accuracy-fallback': 'Warning: the table lacks the level that a call asks for, so another was used.',
    'accuracy-missing-variant': 'Warning: no library defines a variant that was picked.',
    'accuracy-unknown-key': 'Warning: a top-level key of an accuracy table is ignored.',
  },
  Comparing: {
    'no-builtins': 'The library defines no builtin, so there is nothing to compare.',
    'not-a-package': '`--package` was given a module.',
    'test-overlaps': 'Warning: programs of `--test-workload` are in `--workload` too.',
    'bad-baseline': 'A baseline is not a report of `compare --json`, or shares no candidate with this one.',
    'no-namesake': 'Warning: the baseline lacks some of the candidates.',
    'other-conditions': 'Warning: the baseline was made with other inputs or settings.',
    'measure-failed': 'The chosen LLVM cannot load the library.',
    'noisy-machine': 'Warning: the measured times varied too much to be trusted.',
    'missing-tool': 'Building against LLVM needs a compiler, headers or sources that were not found.',
    'addon-build': 'The addon that measures load times did not compile or load.',
    'not-a-library-folder': '`dropin` was given a folder that is not one of device libraries, or one of its own stubs.',
    'plugin-build': 'The pass plugin did not compile.',
  },
  'The IR API and payloads': {
    'invalid-ir': "An edit would make a module that LLVM's verifier refuses.",
    'unknown-function': 'The module defines no function of that name.',
    unsupported: 'The instruction is not a GenISA call that has a payload mapping.',
    malformed: 'A GenISA call does not have the operands of its intrinsic.',
    'urb-mask-range': "A URB write's constant channel mask exceeds 255.",
    'non-constant-flag': 'A mask, depth or stencil flag is not a constant integer.',
    'index-range': 'A payload has no element with that index.',
  },
  'The process': {
    'over-limit': 'An input exceeds one of the [limits](commands.md#limits).',
    'out-of-memory': 'The core has used all its memory, or the system gives no more.',
    'no-native-core': '`BIFPACK_CORE=native` is set, and the native core does not load.',
    closed: 'A package was used after `close()`.',
    'queue-full': "More than `maxQueue` calls would wait for an asynchronous package's workers.",
    'worker-stopped': 'A worker thread ended without a result.',
    internal: 'A bug in bifpack.',
  },
};

type Topics = typeof CODES;

/** docs/diagnostics.md says what each one means. A later release may add codes, so to users this is any string. */
export type DiagnosticCode = {
  [name: string]: string;
  /** @internal */
  listed: { [Topic in keyof Topics]: keyof Topics[Topic] }[keyof Topics];
}['listed'];
