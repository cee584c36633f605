// What changed in each release of LLVM, apart from the records themselves, which `schema.js` describes.
// A release is known by its major version. LLVM 3.8 is 3, and 3.9 counts as 4, whose records it mostly has.

export const enum Release {
  Oldest = 3,
  Newest = 23,
}

/** The first release that has each thing, or whose reader or linker does it. */
export const enum Since {
  BulkMetadataStrings = 4,
  VariableAttachments = 4,
  DirectTypeReferences = 4,

  StringTable = 5,
  MaxFlagBehavior = 5,
  /** The reader makes the "PIC Level" and "PIE Level" flags merge by their maximum. */
  LargestPicLevel = 5,

  /** `contract`, `afn` and `reassoc`, which older readers drop in silence. */
  FineFastMath = 6,

  /** `llvm.memcpy` and its like lose their alignment parameter. */
  ShorterMemoryIntrinsics = 7,

  FunctionAddressSpaces = 8,
  FloatNegation = 8,

  Partitions = 9,
  WillReturn = 9,
  SelectFastMath = 9,

  PhiFastMath = 10,
  ArrayFastMath = 10,

  ExplicitAlignments = 11,
  BFloat = 11,

  Poison = 12,
  /** The verifier accepts a private comdat key, but for COFF. */
  PrivateComdatKeys = 12,
  /** The reader makes up a layout for an AMD module that has none. */
  AmdLayout = 12,

  /** Internalizing keeps a comdat of several members, as `nodeduplicate`. */
  InternalComdats = 13,
  /** On AIX it spares `__ssp_canary_word` in the place of `__stack_chk_guard`. */
  AixCanary = 13,

  OpaquePointers = 15,
  AllocaAddressSpaces = 15,
  NoCallback = 15,
  MinFlagBehavior = 15,
  /** The reader makes the flags of branch protection merge by their minimum. */
  SmallestBranchProtection = 15,
  /** The linker appends to a module flag in a distinct tuple. */
  DistinctAppends = 15,

  MemoryAttribute = 16,
  AvailableExternallyAliases = 16,
  TargetTypes = 16,
  /** The linker removes `nocallback`, a promise that a link may break. */
  DroppedNoCallback = 16,
  /** The reader makes "PIC Level" merge by its minimum. */
  SmallestPicLevel = 16,
  /** The verifier asks for no location on a call whose callee a link may yet replace. */
  SparedInterposableCallees = 16,

  /** Stripping debug information goes into a loop's inner lists, instead of removing them whole. */
  NestedLoopStripping = 17,
  /** The linker refuses to join appending globals of different address spaces. */
  ComparedAppendingSpaces = 17,
  NestedAnnotations = 17,

  /** The linker makes a private member of a comdat that lost `available_externally`. */
  DiscardedPrivateMembers = 18,

  /** The reader renames the flag "amdgpu_code_object_version". */
  HsaCodeObjectVersion = 19,
  /** The reader makes up a layout for a SPIR module that has none. */
  SpirLayout = 19,

  /** Internalizing spares `__llvm_rpc_client` on NVPTX. */
  NvptxRpcClient = 20,

  RangeAndFixedPointTypes = 21,
  /** The verifier refuses a call of a kernel or a shader. */
  UncallableEntryPoints = 21,

  /** The reader gives every function the branch protection that a module flag of value 1 asks for. */
  MovedBranchFlags = 22,

  ByteTypes = 23,
  /** Module assembly comes in pieces, each with its own processor and features. */
  AssemblyPieces = 23,
  /** `dead_on_return` takes a size. */
  SizedDeadOnReturn = 23,
}

/** The first release of clang that treats builtins so. The C++ loader gets these too. */
export const enum ClangSince {
  OpenClCannotThrow = 16,
  /** Before, the default version of the code object had no module flag. */
  CodeObjectFlag = 16,
  /** A builtin's fixed denormal mode stays, and it gets the processor. */
  MergedModes = 17,
  MergedFeatures = 18,
  /** A square root that need not be correctly rounded has `!fpmath`. */
  BoundedSqrt = 18,
  /** Before, the driver heeded only the -cl- options for OpenCL. */
  OpenClHeedsFastMath = 22,
  /** `denormal_fpenv` replaces two strings, and a builtin's general mode then holds for its floats too. */
  DenormalEnvironment = 23,
}

export class Additions {
  release!: number;
  /**
   * LLVM's own attributes that the release is the first to read, in the order of their numbers in bitcode.
   * A trailing `=` marks one that takes a number, and `:` one that takes a type or a range.
   */
  attributes!: string;
  /** A metadata kind that LLVM's writer lists in every module from this release on, if there is one. */
  metadataKind!: string;
}

// prettier-ignore
export const ADDITIONS: Additions[] = [
  { release: 3, metadataKind: '', attributes: `align= alwaysinline byval: inlinehint inreg minsize naked nest noalias
    nobuiltin nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone
    readonly returned returns_twice signext alignstack= ssp sspreq sspstrong sret: sanitize_address sanitize_thread
    sanitize_memory uwtable zeroext builtin cold optnone inalloca: nonnull jumptable dereferenceable=
    dereferenceable_or_null= convergent safestack argmemonly swiftself swifterror norecurse inaccessiblememonly
    inaccessiblemem_or_argmemonly` },
  { release: 4, metadataKind: 'absolute_symbol', attributes: 'allocsize= writeonly' },
  { release: 5, metadataKind: 'associated', attributes: 'speculatable' },
  { release: 6, metadataKind: 'irr_loop', attributes: 'strictfp sanitize_hwaddress' },
  { release: 7, metadataKind: '', attributes: 'nocf_check optforfuzzing shadowcallstack' },
  { release: 8, metadataKind: 'llvm.access.group', attributes: 'speculative_load_hardening' },
  { release: 9, metadataKind: 'llvm.preserve.access.index', attributes: 'immarg willreturn nofree nosync sanitize_memtag' },
  { release: 10, metadataKind: 'vcall_visibility', attributes: '' },
  { release: 11, metadataKind: '', attributes: 'preallocated: nomerge null_pointer_is_valid noundef' },
  { release: 12, metadataKind: 'annotation', attributes: 'byref: mustprogress nocallback hot noprofile' },
  { release: 13, metadataKind: '', attributes: 'vscale_range= swiftasync nosanitize_coverage elementtype:' },
  { release: 14, metadataKind: '', attributes: 'disable_sanitizer_instrumentation' },
  { release: 15, metadataKind: 'func_sanitize', attributes: 'nosanitize_bounds allocalign allocptr allockind= presplitcoroutine fn_ret_thunk_extern' },
  { release: 16, metadataKind: 'DIAssignID', attributes: 'skipprofile memory=' },
  { release: 17, metadataKind: 'coro.outside.frame', attributes: 'nofpclass=' },
  { release: 18, metadataKind: '', attributes: 'optdebug writable coro_only_destroy_when_complete dead_on_unwind' },
  { release: 19, metadataKind: 'mmra', attributes: 'range: sanitize_numerical_stability initializes: hybrid_patchable' },
  { release: 20, metadataKind: 'noalias.addrspace', attributes: 'sanitize_realtime sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type' },
  { release: 21, metadataKind: '', attributes: 'captures= dead_on_return' },
  { release: 22, metadataKind: 'alloc_token', attributes: 'sanitize_alloc_token nocreateundeforpoison' },
  { release: 23, metadataKind: 'mem.cache_hint', attributes: 'denormal_fpenv= nooutline flatten noipa' },
];
