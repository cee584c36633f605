import { Space } from '../../src/abi/bitcode';
import { List } from '../base/list';
import { mix, Span } from '../base/span';
import { withoutSuffix } from '../bitcode/copy/structs';
import { MAX_DEPTH } from '../bitcode/fingerprints';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { PartHashes } from '../bitcode/part-hashes';

/**
 * Hashes definitions without what depends on the file that they were compiled in: debug information, and the numbers
 * that keep names such as `.str.5` apart.
 */
export class Meanings extends PartHashes {
  constructor(module: Module) {
    super(module, namesOf(module), false);
  }

  /** The body must be scanned, so that hiding its debug information hides nothing from a later copy. */
  meaningOf(global: Global): u64 {
    const module = this.module;
    const wasStripped = module.stripDebug;
    module.stripDebug = true;
    const content = this.ofContent(global);
    const hash = mix(mix(content, this.ofType(global)), this.ofAttributes(global));
    module.stripDebug = wasStripped;
    return hash;
  }

  protected compute(space: Space, id: i32): u64 {
    const global = space == Space.Value ? this.module.globalOf(id) : null;
    const isLiteral = global != null && global.isConstant && global.isLocal;
    if (!isLiteral || this.depth >= MAX_DEPTH) return super.compute(space, id);
    this.depth++;
    const hash = this.of(Space.Value, global!.target);
    this.depth--;
    return hash;
  }
}

function namesOf(module: Module): List<Span> {
  const names = new List<Span>();
  for (let index = 0; index < module.globals.length; index++) {
    const global = module.global(index);
    names.push(global.isLocal ? withoutSuffix(global.name) : global.name);
  }
  return names;
}
