// Written by scripts/build.js.
export const CORE_BASE64: string;
export const VERSION: string;
