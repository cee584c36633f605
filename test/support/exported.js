/** The names that a link can require of an open package. */
export function exportedNames(library) {
  const isExported = ({ section, linkage }) =>
    section !== null && !['internal', 'private', 'appending'].includes(linkage);
  return library
    .symbols()
    .filter(isExported)
    .map(({ name }) => name);
}
