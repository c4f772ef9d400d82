#!/usr/bin/env node
const args = process.argv.slice(2);
const startsServer = args.length === 0 || (args[0].startsWith('-') && !['--help', '-h', '--version'].includes(args[0]));
require('./launch.cjs')(startsServer ? ['mcp', ...args] : args);
