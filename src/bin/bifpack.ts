#!/usr/bin/env node
import { main } from '../cli/main.js';
import { COMMANDS } from '../commands/index.js';

void main('bifpack', COMMANDS);
