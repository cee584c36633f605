import { LookupTable } from '../../src/abi/lookup';
import { Ints, List } from '../base/list';
import { Text } from '../base/text';
import { Catalog } from '../graph/catalog';
import { Lookup } from '../header/lookup';

const NUMBERS_PER_LINE = 32;

export function newLookup(catalog: Catalog): Lookup {
  return new Lookup(catalog);
}

export function lookupTable(lookup: Lookup, table: LookupTable): Ints {
  return lookup.tables[table];
}

export function lookupPages(lookup: Lookup): List<u8> {
  return lookup.pages.list;
}

export function longestAnswer(lookup: Lookup): i32 {
  return lookup.longest;
}

export function highestOf(numbers: Ints): i32 {
  let highest = 0;
  for (let at = 0; at < numbers.length; at++) highest = max(highest, numbers[at]);
  return highest;
}

/** In decimal, apart by commas. */
export function numbersAsText(numbers: Ints): List<u8> {
  const text = new Text();
  for (let at = 0; at < numbers.length; at++) {
    if (at > 0) text.addAscii(at % NUMBERS_PER_LINE == 0 ? ',\n' : ',');
    text.addNumber(numbers[at]);
  }
  return text.list;
}
