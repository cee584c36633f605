/** A package's table, read as IGC's loader reads it and without bifpack's help. */
export function tableOf(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const record = (at) => ({
    id: view.getInt32(24 * at, true),
    padding: view.getInt32(24 * at + 4, true),
    start: Number(view.getBigInt64(24 * at + 8, true)),
    size: Number(view.getBigInt64(24 * at + 16, true)),
  });
  return Array.from({ length: record(0).size / 24 }, (_, at) => record(at));
}

/** The bitcode of each section. */
export function sectionsOf(bytes) {
  const [entry, ...records] = tableOf(bytes);
  return records.map(({ start, size }) => Buffer.from(bytes.subarray(entry.size + start, entry.size + start + size)));
}
