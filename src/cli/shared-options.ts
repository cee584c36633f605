export const JSON_OPTION = { json: { type: 'boolean', describe: 'Print the result as JSON' } } as const;

export const LLVM_AS_OPTION = {
  'llvm-as': { type: 'string', describe: 'The assembler for .ll inputs [default: llvm-as on PATH]' },
} as const;

export function outputOption(describe: string) {
  return { output: { type: 'string', alias: 'o', required: true, describe } } as const;
}

/** For the commands that write one module. */
export const MODULE_OPTIONS = {
  ...outputOption('The module to write: bitcode, a .ll file, or - for stdout'),
  'llvm-dis': { type: 'string', describe: 'The disassembler for a .ll output [default: the one beside llvm-as]' },
} as const;

export const MAINS_POSITIONAL = {
  inputs: { array: true, describe: 'The main modules: bitcode, .ll, .a archives of bitcode, or @list files of paths' },
} as const;

export const SIZE_MODULE_OPTIONS = {
  size32: { type: 'string', describe: 'The module for programs with 32-bit pointers' },
  size64: { type: 'string', describe: 'The module for programs with 64-bit pointers' },
} as const;

export const READING_OPTIONS = {
  'strip-debug': { type: 'boolean', describe: 'Leave out debug information' },
  'discard-value-names': { type: 'boolean', describe: 'Leave out the names of local values' },
  ...LLVM_AS_OPTION,
} as const;

export const LIBRARY_OPTIONS = { ...SIZE_MODULE_OPTIONS, ...READING_OPTIONS } as const;

export const PACKAGE_POSITIONAL = { file: { describe: 'A package, an archive of bitcode, or a module' } } as const;

export const VIEW_OPTION = {
  'pointer-size': { type: 'number', choices: [32, 64], describe: 'The view of the library [default: 64]' },
} as const;

export const QUESTION_OPTIONS = { ...VIEW_OPTION, ...JSON_OPTION, ...LLVM_AS_OPTION } as const;
