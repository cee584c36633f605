import { Loader } from '../abi/symbols.js';
import { usageError } from '../base/diagnostics.js';
import { checkChoice } from '../base/options.js';
import type { HeaderSubject } from './c-text.js';
import { cHeader } from './c.js';
import { igcGraphHeader } from './igc-graph.js';
import { igcHeader } from './igc.js';

export const HEADER_FORMATS = ['igc', 'igc-graph', 'c'] as const;
/** `igc` and `igc-graph` are for IGC's earlier and later loaders, and `c` is for any other compiler. */
export type HeaderFormat = (typeof HEADER_FORMATS)[number];

/** @internal */
export const LOADERS: Record<HeaderFormat, Loader> = { igc: Loader.Igc, 'igc-graph': Loader.IgcGraph, c: Loader.Other };

export interface HeaderStyle {
  readonly format: HeaderFormat;
  readonly prefix: string;
}

const TITLE = /\/\* bifpack header: format (?<format>igc|igc-graph|c), prefix (?<prefix>\w+), package (?<id>\w+)\./;

export function headerStyle(format: HeaderFormat = 'igc', prefix = 'bifpack'): HeaderStyle {
  if (!/^[A-Za-z_]\w*$/.test(prefix)) throw usageError(`the header prefix is "${prefix}"; it must be a C identifier`);
  return { format: checkChoice('the header format', format, HEADER_FORMATS), prefix };
}

export function writeHeader(subject: HeaderSubject, { format, prefix }: HeaderStyle): string {
  const guard = `${prefix}_${format.replace('-', '_')}_DICTIONARY_H`.toUpperCase();
  const body =
    format === 'c' ? cHeader(subject, prefix) : format === 'igc' ? igcHeader(subject) : igcGraphHeader(subject);
  return `/* bifpack header: format ${format}, prefix ${prefix}, package ${subject.id}. Generated; do not edit. */
#ifndef ${guard}_${subject.id}
#define ${guard}_${subject.id}
#ifdef ${guard}
#error "Another package's header has the same names. Give each a c header with a --header-prefix of its own."
#endif
#define ${guard}

${body}

#endif
`;
}

/** What a header's first line says of it, if bifpack wrote it. */
export function readTitle(header: string): (HeaderStyle & { id: string }) | undefined {
  return TITLE.exec(header)?.groups as (HeaderStyle & { id: string }) | undefined;
}

/** What two headers of one package share, whatever formatted them and however a release guarded them. */
export function substanceOf(header: string): string {
  return header
    .trim()
    .split(/\s+/)
    .join(' ')
    .replace(/#ifndef (\w+_DICTIONARY_H)\w* .*?#define \1 /, '');
}
