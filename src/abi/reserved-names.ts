// The globals whose names have a meaning to LLVM.

export const USED_LIST = 'llvm.used';
export const COMPILER_USED_LIST = 'llvm.compiler.used';
export const CONSTRUCTOR_LIST = 'llvm.global_ctors';
export const DESTRUCTOR_LIST = 'llvm.global_dtors';
export const ANNOTATION_LIST = 'llvm.global.annotations';
