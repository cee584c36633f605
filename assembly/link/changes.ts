import { mix } from '../base/span';
import { Record } from '../bitstream/record';
import { Source } from '../bitcode/copy/source';
import { readFunctionAttributes, removeEnumAttribute, withFunctionAttributes } from '../bitcode/function-attributes';
import { LayoutDefaults } from './layout-defaults';

const NO_CALLBACK = 71;
const group = new Record();

/** What one link changes in the functions of one source. */
export class Changes {
  /** The same for the same changes, and 0 for none. */
  key: u64 = 0;
  makesDebugRecords: bool = false;
  dropsNoCallback: bool = false;
  defaults: LayoutDefaults | null = null;

  constructor(readonly source: Source) {}
}

/** The attribute list to use for `list`, or NONE. */
export function withoutNoCallback(changes: Changes, list: i32): i32 {
  if (!changes.dropsNoCallback) return list;
  const module = changes.source.module;
  const known = changes.source.standInLists;
  const key = mix(NO_CALLBACK, list);
  if (!known.has(key)) {
    const hadIt = removeEnumAttribute(module, readFunctionAttributes(module, list, group), NO_CALLBACK);
    known.set(key, hadIt ? withFunctionAttributes(module, list, group) : list);
  }
  return known.get(key);
}
