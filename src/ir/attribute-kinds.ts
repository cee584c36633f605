// LLVM's own attributes in the order of their numbers in bitcode, from 1, under the first release that reads them all.
// A trailing `=` marks one that takes a number, and `:` one that takes a type or a range.
const BY_RELEASE: readonly (readonly [number, string])[] = [
  [
    0,
    `align= alwaysinline byval: inlinehint inreg minsize naked nest noalias nobuiltin nocapture noduplicate
     noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned returns_twice
     signext alignstack= ssp sspreq sspstrong sret: sanitize_address sanitize_thread sanitize_memory uwtable zeroext
     builtin cold optnone inalloca: nonnull jumptable dereferenceable= dereferenceable_or_null= convergent safestack
     argmemonly swiftself swifterror norecurse inaccessiblememonly inaccessiblemem_or_argmemonly`,
  ],
  [4, 'allocsize= writeonly'],
  [5, 'speculatable'],
  [6, 'strictfp sanitize_hwaddress'],
  [7, 'nocf_check optforfuzzing shadowcallstack'],
  [8, 'speculative_load_hardening'],
  [9, 'immarg willreturn nofree nosync sanitize_memtag'],
  [11, 'preallocated: nomerge null_pointer_is_valid noundef'],
  [12, 'byref: mustprogress nocallback hot noprofile'],
  [13, 'vscale_range= swiftasync nosanitize_coverage elementtype:'],
  [14, 'disable_sanitizer_instrumentation'],
  [15, 'nosanitize_bounds allocalign allocptr allockind= presplitcoroutine fn_ret_thunk_extern'],
  [16, 'skipprofile memory='],
  [17, 'nofpclass='],
  [18, 'optdebug writable coro_only_destroy_when_complete dead_on_unwind'],
  [19, 'range: sanitize_numerical_stability initializes: hybrid_patchable'],
  [20, 'sanitize_realtime sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type'],
  [21, 'captures= dead_on_return'],
  [22, 'sanitize_alloc_token nocreateundeforpoison'],
];

export interface AttributeKind {
  readonly name: string;
  readonly release: number;
  readonly takes: 'nothing' | 'number' | 'other';
}

/** Kind `n` stands at `n - 1`. */
export const ATTRIBUTE_KINDS: readonly AttributeKind[] = BY_RELEASE.flatMap(([release, words]) =>
  words.split(/\s+/).map((word) => {
    const takes = word.endsWith('=') ? 'number' : word.endsWith(':') ? 'other' : 'nothing';
    return { name: word.replace(/[=:]$/, ''), release, takes };
  }),
);
