// The JSON Schema of a batch config, for editors. It is made from the tables that check a config.
import { EACH_JOB } from '#internal/commands/batch/config.js';
import { PACK_JOB, PACK_OPTIONS } from '#internal/commands/shared/pack-options.js';

const TYPES = {
  switch: { type: 'boolean' },
  count: { type: 'integer', minimum: 1 },
  setting: { type: ['string', 'object'] },
  amount: { type: 'number', exclusiveMinimum: 0 },
};

function propertyOf({ kind, help, choices, many, positional, default: usual }) {
  const one = choices ? { enum: choices } : (TYPES[kind] ?? { type: 'string', minLength: 1 });
  const list = { type: 'array', items: one };
  return { description: help, default: usual, ...(!many ? one : positional ? list : { anyOf: [one, list] }) };
}

function objectOf(table, others) {
  const rows = Object.entries(table);
  return {
    type: 'object',
    required: rows.flatMap(([name, { required }]) => (required ? name : [])),
    properties: { ...Object.fromEntries(rows.map(([name, row]) => [name, propertyOf(row)])), ...others },
    additionalProperties: false,
  };
}

const items = { if: { type: 'object', required: ['each'] }, then: objectOf(EACH_JOB), else: objectOf(PACK_JOB) };
const schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'A config file of bifpack batch. Paths are relative to the file.',
  ...objectOf({}, { $schema: { type: 'string' }, defaults: objectOf(PACK_OPTIONS), jobs: { type: 'array', items } }),
  required: ['jobs'],
};

export default `${JSON.stringify(schema, null, 2)}\n`;
