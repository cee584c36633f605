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
  const shared = propertiesOf(flags.filter(([name]) => !JOB_ONLY.includes(name)));
  job.properties.inputs.description += '. A glob stands for its matches, in sorted order';
  const path = { type: 'string', minLength: 1 };
  const each = {
    description: 'A glob, or several: one job for each file that matches',
    type: ['string', 'array'],
    minLength: 1,
    minItems: 1,
    items: path,
  };
  const outDir = { description: "Where NAME.bifbc and NAME.h go, in the folders below the glob's fixed part", ...path };
  const items = {
    if: { type: 'object', required: ['each'] },
    then: objectOf({ each, outDir, ...shared }, ['each', 'outDir']),
    else: job,
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A config file of bifpack batch. Paths are relative to the file.',
    ...objectOf({ $schema: { type: 'string' }, defaults: objectOf(shared), jobs: { type: 'array', items } }, ['jobs']),
  };
}
