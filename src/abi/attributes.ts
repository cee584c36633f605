/** The number of `denormal_fpenv` in bitcode. */
export const DENORMAL_ENVIRONMENT = 106;
