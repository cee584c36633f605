import { fileError, type DiagnosticCode } from './diagnostics.js';

/** The one way that a file's text becomes a value. */
export function jsonOf(
  { name, text }: { readonly name: string; readonly text: string },
  code: DiagnosticCode,
): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineOf = (_: string, at: string) => `on line ${text.slice(0, Number(at)).split('\n').length}`;
    const cause = (error as Error).message.replace(/at position (\d+).*/, lineOf).replace(/\s+/g, ' ');
    throw fileError(code, name, `this is not JSON: ${cause}`);
  }
}
