// Preloaded into a spawned command, so that its deadlines do not depend on how busy the machine is.
// The clock moves only when it is read, by CLOCK_STEP_MS.
const stepMs = Number(process.env.CLOCK_STEP_MS ?? 0);
let nowMs = 0;
process.uptime = () => {
  nowMs += stepMs;
  return nowMs / 1000;
};
