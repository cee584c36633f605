// Written by scripts/build.js.
export const CORE_BASE64: string;
export const VERSION: string;
/** Changes with any change to bifpack, released or not. */
export const BUILD_ID: string;
