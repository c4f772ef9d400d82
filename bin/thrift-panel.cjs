#!/usr/bin/env node
require('./launch.cjs')(['panel', ...process.argv.slice(2)]);
