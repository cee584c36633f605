// The JSON Schema of a batch config, made from the flags of `pack` so that the two cannot drift apart.
import parser from 'yargs-parser';

const JOB_ONLY = ['output', 'header', 'depfile', 'emit-plan'];

function propertyOf({ type = 'string', describe, choices, array }) {
  const one = { type, ...(choices ? { enum: choices } : type === 'string' && { minLength: 1 }) };
  return { description: describe, ...(array ? { type: 'array', minItems: 1, items: one } : one) };
}

function objectOf(properties, required) {
  return { type: 'object', required, properties, additionalProperties: false };
}

export function batchSchemaOf({ positionals, options }) {
  const flags = Object.entries(options).filter(([name]) => name !== 'json');
  const propertiesOf = (specs) =>
    Object.fromEntries(specs.map(([name, spec]) => [parser.camelCase(name), propertyOf(spec)]));
  const job = objectOf(propertiesOf([...Object.entries(positionals), ...flags]), ['inputs', 'output']);
  const defaults = objectOf(propertiesOf(flags.filter(([name]) => !JOB_ONLY.includes(name))));
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A config file of bifpack batch. Paths are relative to the file.',
    ...objectOf({ $schema: { type: 'string' }, defaults, jobs: { type: 'array', items: job } }, ['jobs']),
  };
}
