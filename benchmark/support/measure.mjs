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

/**
 * Runs several calls in turn, so that all meet the same load, and takes the median of each.
 * Memory is read in one further round, because its probe costs time.
 *
 * @param callsFor From the round's number to its calls, each `{args, input?, cwd?, env}`. Round 0 only warms up.
 * @returns `{cpuMs, peakMb, outputs}` for each call, where `outputs` holds each timed run's stdout and stderr.
 */
export function measureInTurn(callsFor, { runs }) {
  callsFor(0).forEach(timedRun);
  const rounds = Array.from({ length: runs }, (_, at) => callsFor(at + 1).map(timedRun));
  return callsFor(runs + 1).map((last, at) => {
    const outputs = rounds.map((round) => round[at]);
    return { cpuMs: median(outputs.map(({ cpuMs }) => cpuMs)), peakMb: measureOnce(last).peakMb, outputs };
  });
}

/** Measures a call, or a function from the round's number to one, beside `node -e 0`. Adds `nodeMs` and `ratio`. */
export function measureProcess(call, { runs = 15 } = {}) {
  const besideNode = (round) => {
    const own = typeof call === 'function' ? call(round) : call;
    return [{ args: ['-e', '0'], env: own.env }, own];
  };
  const [bare, own] = measureInTurn(besideNode, { runs });
  return { ...own, nodeMs: bare.cpuMs, ratio: own.cpuMs / bare.cpuMs };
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
