// Preloaded into each command, so that weeks of use take a minute.
const shiftMs = Number(process.env.EXAMPLE_TIME) - Date.now();
const now = Date.now;
Date.now = () => now() + shiftMs;
