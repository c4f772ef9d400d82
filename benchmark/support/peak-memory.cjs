// Preloaded by measure.mjs, which reads the kilobytes from descriptor 5.
process.on('exit', () => require('node:fs').writeSync(5, String(process.resourceUsage().maxRSS)));
