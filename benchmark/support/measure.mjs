// CPU time and peak memory of short Node processes. Needs bash, whose `time` counts a whole process to the millisecond.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const TIMED = 'TIMEFORMAT="%3U %3S"; { time "$@" 2>&4; } 4>&2 2>&3';
const MEMORY_PROBE = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function timedRun({ args, input = '', cwd, env }) {
  const stdio = ['pipe', 'pipe', 'pipe', 'pipe', 'ignore', 'pipe'];
  const command = ['-c', TIMED, 'bash', process.execPath, ...args];
  const options = { input, cwd, env, stdio, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { error, status, output } = spawnSync('/bin/bash', ['--norc', ...command], options);
  if (error || status !== 0) throw new Error(`node ${args.join(' ')} failed: ${error?.message ?? output[2]}`);
  const [user, system] = output[3].replaceAll(',', '.').split(' ').map(Number);
  return { cpuMs: (user + system) * 1000, stdout: output[1], stderr: output[2], peakKb: Number(output[5]) };
}

/** For a run so long that the probe's own time does not show. */
export function measureOnce(call) {
  const { cpuMs, peakKb } = timedRun({ ...call, args: ['--require', MEMORY_PROBE, ...call.args] });
  return { cpuMs, peakMb: peakKb / 1024 };
}

/** Runs the calls in turn, since the machine's speed drifts. Gives `{cpuMs, peakMb, outputs}` for each. */
export function measureInTurn(calls, { runs }) {
  const peaks = calls.map((call) => measureOnce(call).peakMb);
  const rounds = Array.from({ length: runs }, () => calls.map(timedRun));
  return peaks.map((peakMb, at) => {
    const outputs = rounds.map((round) => round[at]);
    return { cpuMs: median(outputs.map(({ cpuMs }) => cpuMs)), peakMb, outputs };
  });
}

/**
 * Runs `node ARGS` in turn with `node -e 0`, so that both meet the same load, and compares the medians.
 * Memory is read in one further run, because its probe costs time.
 *
 * @param call `{args, input?, cwd?, env}`, or a function from the run's number to that. Run 0 only warms up.
 * @returns `{cpuMs, nodeMs, ratio, peakMb, outputs}`, where `outputs` holds each timed run's stdout and stderr.
 */
export function measureProcess(call, { runs = 15 } = {}) {
  const callFor = typeof call === 'function' ? call : () => call;
  timedRun(callFor(0));
  const pairs = Array.from({ length: runs }, (_, at) => {
    const measured = callFor(at + 1);
    return { bare: timedRun({ args: ['-e', '0'], env: measured.env }), own: timedRun(measured) };
  });
  const last = callFor(runs + 1);
  const { peakKb } = timedRun({ ...last, args: ['--require', MEMORY_PROBE, ...last.args] });
  const cpuMs = median(pairs.map(({ own }) => own.cpuMs));
  const nodeMs = median(pairs.map(({ bare }) => bare.cpuMs));
  const outputs = pairs.map(({ own: { stdout, stderr } }) => ({ stdout, stderr }));
  return { cpuMs, nodeMs, ratio: cpuMs / nodeMs, peakMb: peakKb / 1024, outputs };
}

/** A hook's row of a table. Hooks exit 0 whatever happens, so a failure shows only on stderr. */
export function measureHook(call, runs) {
  const { cpuMs, nodeMs, ratio, peakMb, outputs } = measureProcess(call, { runs });
  const failed = outputs.find(({ stderr }) => stderr);
  if (failed) throw new Error(failed.stderr);
  return {
    injected: `${outputs.filter(({ stdout }) => stdout).length} of ${runs}`,
    'CPU ms': Math.round(cpuMs),
    'node -e 0': Math.round(nodeMs),
    ratio: Number(ratio.toFixed(2)),
    'peak MB': Math.round(peakMb),
  };
}
