import type { Misfit } from '../abi/linking.js';
import { NONE, type View } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import type { Target } from '../base/target.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import type { Facts } from '../formats/facts.js';
import { Core, type Source } from './core.js';
import { Editor, formatListing, type ListedRecord } from './editing.js';
import type { FlagNode, Rivalry, Selected, Signature, UndefinedUse } from './exports.generated.js';
import type { AttributeRule } from './function-attributes.js';
import { nodeText, operandsOfNode, signatureText } from './ir-text.js';
import type { LoadedLibrary } from './loaded-library.js';
import type { OpenLibrary } from './open-library.js';

/** What a link takes from its libraries. */
export interface Selection {
  /** The first name that was asked for and that nothing defines. */
  readonly unknown: string | undefined;
  /** A constructed variable that an earlier link imported, and that the program no longer has; or else empty. */
  readonly lostVariable: string;
  readonly imported: string[];
  readonly undefinedUses: readonly UndefinedUse[];
  /** Matches every reference with its definition. */
  prepare(internalizes: boolean, attributeRule?: AttributeRule): PreparedLink;
}

export interface PreparedLink {
  /** Whether the result would be the program as it is. */
  readonly changesNothing: boolean;
  /** Calls that do not fit their definitions: the first of each sort for each name. */
  readonly mismatches: readonly MismatchText[];
  /** Module flags that cannot be merged. */
  readonly flags: readonly { isError: boolean; kept: FlagText; other: FlagText }[];
  /** Variables that should be equal in several libraries, and are not. */
  readonly rivalries: readonly Rivalry[];
  /** Those that the inputs share by name. */
  variables(): LinkedVariable[];
  /** Gives each variable a constant of its own type, which refers to nothing. Declarations may become internal. */
  initialize(constants: ReadonlyMap<LinkedVariable, ListedRecord>, internalizes: boolean): void;
  write(): Buffer;
}

export interface LinkedVariable {
  readonly name: string;
  readonly slot: number;
  /** Its value id in `open()`, the input that it comes from, which is only for reading. */
  readonly value: number;
  readonly isImported: boolean;
  /** Used, and defined by nothing. */
  readonly isUndefined: boolean;
  open(): Editor;
}

export interface MismatchText {
  readonly name: string;
  readonly caller: string;
  readonly misfit: Misfit;
  readonly argument: number;
  readonly user: SignatureText;
  readonly owner: SignatureText;
}

type SignatureText = Readonly<Record<'file' | 'text', string>> & Pick<Signature, 'library'>;
export type FlagText = Readonly<Record<'file' | 'rule' | 'key' | 'value', string>>;

/** One link, in the core of its first library. It and all that it returns last until `Linker.run` does. */
export class Linker {
  private constructor(
    private readonly core: Core,
    private readonly libraries: readonly LoadedLibrary[],
    private program: Source | undefined,
  ) {}

  static run<T>(libraries: readonly OpenLibrary[], program: ByteSource | undefined, work: (linker: Linker) => T): T {
    const [host] = libraries;
    const { core } = host.loadInto(host);
    const start = (source?: Source) => {
      const loaded = libraries.map((library) => library.loadInto(host));
      return work(new Linker(core, loaded, source));
    };
    return program ? core.withModule(bitcodeOf(program), start) : core.use(start);
  }

  /** The program's. Without one, it states nothing. */
  get target(): Target {
    return this.program === undefined ? { triple: '', dataLayout: '' } : this.core.factsOf(this.program);
  }

  /** By library. */
  get facts(): Facts[] {
    return this.libraries.map(({ facts }) => facts);
  }

  /** Lets `edit` change the program, which there must be, before anything is selected, and say whether it did. */
  editProgram<T extends { readonly hasEditedKernel: boolean }>(edit: (program: Editor) => T): T {
    const editor = new Editor(this.core, this.program as Source);
    const result = edit(editor);
    if (result.hasEditedKernel) this.program = editor.toSource();
    return result;
  }

  /** Chooses the names and what the program needs. The program is part of the result only in a `link`. */
  select(purpose: 'link' | 'extract', names: readonly string[], view: View): Selection {
    const { program, core } = this;
    const libraries = this.libraries.map(({ handle }) => handle);
    const selected =
      purpose === 'link' && program !== undefined
        ? core.call.selectForLink(program, libraries, names, view)
        : core.call.selectToExtract(program, libraries, names, view);
    const { unknown, lostVariable, imported, undefinedUses } = selected;
    return {
      unknown: unknown === NONE ? undefined : names[unknown],
      lostVariable,
      imported,
      undefinedUses,
      prepare: (internalizes, attributeRule) => this.#prepare(selected, internalizes, attributeRule),
    };
  }

  #prepare({ selection }: Selected, internalizes: boolean, attributeRule: AttributeRule | undefined): PreparedLink {
    const { core } = this;
    core.attributeRule = attributeRule;
    const { copier, changesNothing, mismatches, flags } = core.call.prepareLink(
      selection,
      internalizes,
      attributeRule?.key ?? '',
    );
    core.attributeRule = undefined;
    const spell = ({ source, library, type, convention }: Signature) => ({
      library,
      file: core.factsOf(source).file,
      text: signatureText(new Editor(core, source), type, convention),
    });
    const flagText = ({ source, node }: FlagNode) => {
      const module = new Editor(core, source);
      const [rule, key, value] = operandsOfNode(module, node).map((part) => nodeText(module, part));
      return { rule, key, value, file: module.file };
    };
    return {
      changesNothing,
      rivalries: this.libraries.length > 1 ? core.call.rivalriesOf(selection) : [],
      mismatches: mismatches.map(({ user, owner, ...rest }) => ({ ...rest, user: spell(user), owner: spell(owner) })),
      flags: flags.map(({ isError, kept, other }) => ({ isError, kept: flagText(kept), other: flagText(other) })),
      variables: () =>
        core.call
          .linkedVariables(selection, copier)
          .map(({ source, ...rest }) => ({ ...rest, open: () => new Editor(core, source) })),
      initialize: (constants, hides) =>
        core.call.initializeVariables(
          copier,
          Array.from(constants.keys(), ({ slot }) => slot),
          formatListing([...constants.values()]),
          hides,
        ),
      write: () => core.call.writeLink(copier),
    };
  }
}

/** For each module, the functions that it uses and does not define. */
export function undefinedFunctionsOf(modules: readonly ByteSource[]): string[][] {
  const core = new Core();
  return modules.map((module) => {
    core.collect();
    return core.withModule(bitcodeOf(module), core.call.undefinedFunctionsOf);
  });
}
