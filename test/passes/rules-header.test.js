import { readFileSync } from 'node:fs';
import t from 'tap';
import { HEADER_PATH, rulesHeader } from '../../scripts/rules-header.js';

t.equal(
  readFileSync(HEADER_PATH, 'utf8'),
  rulesHeader(),
  'rules.hpp is current; `node scripts/rules-header.js` writes it',
);
