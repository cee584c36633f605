// Written by scripts/build.js from the flags of `pack`, and shipped as batch.schema.json too.
import type { Schema } from '@cfworker/json-schema';

export const BATCH_SCHEMA: Schema;
