#!/usr/bin/env node
require('./launch.cjs')(['proxy', ...process.argv.slice(2)]);
