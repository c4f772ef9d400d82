import { Refusal } from './refusal.js';

/** Lets a fixed number of calls run at once. The others wait in order, and leave the queue if their client does. */
export class Gate {
  private running = 0;
  private readonly waiting = new Set<() => void>();

  constructor(
    private readonly maxConcurrency: number,
    private readonly maxQueue: number,
  ) {}

  async run(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    signal.throwIfAborted();
    if (this.running < this.maxConcurrency) this.running++;
    else await this.waitForPlace(signal);
    try {
      await work();
    } finally {
      const [admitNext] = this.waiting;
      if (admitNext) admitNext();
      else this.running--;
    }
  }

  private waitForPlace(signal: AbortSignal): Promise<void> {
    if (this.waiting.size >= this.maxQueue) {
      const message = `The Thrift proxy is full: ${this.running} running and ${this.waiting.size} waiting. Try again, or raise --max-concurrency or --max-queue.`;
      throw new Refusal(429, 'rate_limit_error', message, { 'retry-after': '1' });
    }
    return new Promise((resolve, reject) => {
      const admit = (): void => {
        this.waiting.delete(admit);
        resolve();
      };
      this.waiting.add(admit);
      signal.addEventListener('abort', () => this.waiting.delete(admit) && reject(signal.reason), { once: true });
    });
  }
}
