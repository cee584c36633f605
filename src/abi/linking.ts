/** The first thing in which a call does not fit what the link binds it to. */
export const enum Misfit {
  None,
  Variable,
  Result,
  ArgumentCount,
  ArgumentType,
  /** `byval`, `sret` or `inreg`. */
  ArgumentPlace,
  Convention,
  /** The callee can be inlined with its debug information, which LLVM allows only if the call has a location. */
  Location,
  /** Two declarations of an intrinsic. No intrinsic can be called through a cast. */
  Intrinsic,
}
