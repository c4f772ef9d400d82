const LOGGED_STEP_PERCENT = 10;

/** Shows a percentage on stderr: rewritten in place in a terminal, and a line for every tenth elsewhere. */
export function progressReporter(label: string): (done: number, total: number) => void {
  let shownStep = -1;
  return (done, total) => {
    const percent = total === 0 ? 100 : Math.floor((100 * done) / total);
    const step = Math.floor(percent / LOGGED_STEP_PERCENT);
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${percent < 100 ? `${label}: ${percent}%` : ''}`);
    else if (step !== shownStep) process.stderr.write(`${label}: ${percent}%\n`);
    shownStep = step;
  };
}
