// Everything that the host can call. scripts/bindings.js writes the host's side from these files.
export * from './exports/catalogs';
export * from './exports/editing';
export * from './exports/headers';
export * from './exports/joining';
export * from './exports/linking';
export * from './exports/lists';
export * from './exports/modules';
export * from './exports/packing';
export * from './exports/payload';
export * from './exports/queries';
export * from './exports/strategies';
export * from './exports/writing';
