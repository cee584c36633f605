import { Ints } from '../base/list';
import { mix } from '../base/span';
import { Record } from '../bitstream/record';
import { Source } from '../bitcode/copy/source';
import {
  readFunctionAttributes,
  removeEnumAttribute,
  takePlainAttributes,
  withFunctionAttributes,
} from '../bitcode/function-attributes';
import { LayoutDefaults } from './layout-defaults';

/** The host applies the link's rule to a function's plain attributes. It collects no garbage meanwhile. */
declare function editAttributes(operands: Ints): Ints;

const NO_CALLBACK = 71;
const group = new Record();

/** What one link changes in the functions of one source. */
export class Changes {
  /** The same for the same changes, and 0 for none. */
  key: u64 = 0;
  makesDebugRecords: bool = false;
  dropsNoCallback: bool = false;
  /** Stands for the host's rule for function attributes, or is 0 for none. */
  attributeRule: u64 = 0;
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

/** The attribute list to use for a function that has `list`. Either may be NONE. */
export function withAttributeRule(changes: Changes, list: i32): i32 {
  if (changes.attributeRule == 0) return list;
  const module = changes.source.module;
  const known = changes.source.standInLists;
  const key = mix(changes.attributeRule, list);
  if (!known.has(key)) {
    const edited = editAttributes(takePlainAttributes(module, readFunctionAttributes(module, list, group)));
    for (let at = 0; at < edited.length; at++) group.add(edited[at]);
    known.set(key, withFunctionAttributes(module, list, group));
  }
  return known.get(key);
}
