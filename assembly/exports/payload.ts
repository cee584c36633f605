import { Column } from '../../src/abi/payload';
import { Ints, ints, List } from '../base/list';
import { sameBytes, Span } from '../base/span';
import { literal } from '../base/text';
import { Source } from '../bitcode/copy/source';
import { Arguments } from '../payload/arguments';
import { Describer } from '../payload/describe';
import { intrinsicOf, INTRINSICS, intrinsicWithBase } from '../payload/intrinsics';
import { layOut, pad } from '../payload/rules';
import { Survey } from '../payload/survey';

export { isDroppable } from '../payload/arguments';
export { supremumOf } from '../payload/reserved';

export function findIntrinsic(name: List<u8>): i32 {
  return intrinsicOf(name.bytes);
}

/** The base name and then the meanings of the operands, with spaces between. */
export function intrinsicWords(id: i32): Span {
  return literal(INTRINSICS[id].name).addAscii(' ').addAscii(INTRINSICS[id].meanings).bytes;
}

export function layOutCall(id: i32, argumentWords: Ints, traits: i32): Ints {
  const layout = ints(Column.Width);
  layOut(id, new Arguments(argumentWords), traits, layout);
  return layout;
}

export function paddedCount(baseName: List<u8>, isCube: bool, count: i32, traits: i32): i32 {
  const id = intrinsicWithBase(baseName.bytes);
  return id < 0 ? count : pad(INTRINSICS[id], isCube, count, traits);
}

class Surveyed {
  calls!: Ints;
  functions!: Ints;
  names!: List<u8>;
  layouts!: Ints;
  baseNames!: List<Span>;
}

/** With a name, surveys that function alone, and returns null if the module does not define it. */
export function surveyPayloads(source: Source, platforms: Ints, only: List<u8> | null): Surveyed | null {
  const module = source.module;
  const survey = new Survey(module, new Describer(module), platforms);
  let isFound = only == null;
  for (let index = 0; index < module.globals.length; index++) {
    const global = module.global(index);
    if (!global.hasBody || (only != null && !sameBytes(global.name, only.bytes))) continue;
    isFound = true;
    survey.addFunction(global);
  }
  if (!isFound) return null;
  const names = survey.names.list;
  return {
    calls: survey.calls,
    functions: survey.functions,
    names,
    layouts: survey.layouts,
    baseNames: survey.baseNames,
  };
}
