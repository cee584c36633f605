#!/usr/bin/env node
import { main } from '../cli/main.js';

void main('bif-manager', { $0: () => import('../commands/bif-manager.js') });
