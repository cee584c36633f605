// Every cap on input. The files in this folder are compiled twice, as TypeScript and as AssemblyScript.

/** A limit crosses the boundary as its value, so no two may be equal. */
export const enum Limit {
  /** One bitcode module, given or written. */
  ModuleBytes = 1000000000,
  /** Functions, variables and aliases of one library. */
  Symbols = 8000000,
  /** One workload, plan, list, config or other text. A string of V8's holds little more. */
  TextBytes = 500000000,
  /** One input that cannot be read in parts. */
  PipedBytes = 2000000000,
  Sections = 2000000,
  RecordOperands = 32000000,
  /** Section ids in one dictionary, where a list that several builtins share counts once. */
  DictionaryEntries = 16000000,
}
