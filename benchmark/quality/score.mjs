import { tokensOf } from './systems.mjs';

const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

/** Runs every task of every case at each budget. Tokens are counted here, not taken from a receipt. */
export function score(prepare, cases, budgets) {
  const prepared = cases.map((entry) => ({ tasks: entry.tasks, recall: prepare(entry) }));
  return budgets.map((budget) => {
    const runs = prepared.flatMap(({ tasks, recall }) =>
      tasks.map(({ task, needed }) => {
        const { text, delivered } = recall(task, budget);
        const found = new Set(delivered);
        return {
          task,
          needed: needed.length,
          share: needed.filter((key) => found.has(key)).length / needed.length,
          tokens: tokensOf(text),
        };
      }),
    );
    const real = runs.filter(({ needed }) => needed > 0);
    return {
      runs,
      recallPercent: 100 * mean(real.map(({ share }) => share)),
      tokens: mean(real.map(({ tokens }) => tokens)),
      irrelevantTokens: mean(runs.filter(({ needed }) => needed === 0).map(({ tokens }) => tokens)),
      overBudgetPercent: 100 * mean(runs.map(({ tokens }) => Number(tokens > budget))),
    };
  });
}
