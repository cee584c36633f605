/**
 * For a command that is usually over before optimized code would repay its compilation, which is then a quarter of its
 * time. V8 still optimizes the core's functions, once they have run some ten times as long as it usually waits.
 */
export function expectShortRun(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--wasm-tiering-budget=20000000');
}
