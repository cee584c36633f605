#!/usr/bin/env node
import { main } from '../cli/main.js';

void main('bif-manager', { $0: () => import('../cli/commands/bif-manager.js') });
