// Written by scripts/build.js.
export function readCore(): Uint8Array<ArrayBuffer>;
export const VERSION: string;
/** Changes with any change to bifpack, released or not. */
export const BUILD_ID: string;
