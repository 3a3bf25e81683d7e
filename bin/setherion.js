#!/usr/bin/env node
import { refuseOldNode } from './node-version.js';

refuseOldNode();
(await import('node:module')).enableCompileCache();
await import('../dist/cli/main.js');
