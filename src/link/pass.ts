// What a pass can do inside a link, so that no module is written and scanned again. `link` knows no pass: its caller
// hands it those that the options ask for.
import type { Diagnostic } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import type { Editor } from '../core/editing.js';
import type { AttributeRule } from '../core/function-attributes.js';
import type { PreparedLink } from '../core/linker.js';
import type { OpenLibrary } from '../core/open-library.js';
import type { UndefinedSymbol } from './result.js';

export interface PassInputs {
  readonly file: ByteSource;
  readonly kernel: Editor;
  readonly libraries: readonly OpenLibrary[];
}

/** A pass that has seen the kernel, before anything is selected. */
export interface BegunPass {
  readonly hasEditedKernel: boolean;
  readonly internalizes?: boolean;
  /** For the attributes of the imports. */
  readonly attributeRule?: AttributeRule;
  /** Sees the link before it is written, and the names that it leaves undefined. */
  finish(link: PreparedLink, left: readonly UndefinedSymbol[]): PassOutcome;
}

export interface PassOutcome {
  /** The variables that the pass has given a value. */
  readonly initialized: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

export type LinkPass = (inputs: PassInputs) => BegunPass;
