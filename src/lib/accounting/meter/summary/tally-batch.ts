import type { Sqlite, SqlValue } from '../../../disk/sqlite.js';
import type { ReadRow } from '../read-rows.js';
import { adding, entryOf, upsert } from './sums.js';
import { addTo, countRow, emptyTally, TALLY_FIELDS, type Tally } from './tally.js';

type Tallies = Map<string, { keys: SqlValue[]; tally: Tally }>;

const tallyAt = (tallies: Tallies, ...keys: SqlValue[]): Tally =>
  entryOf(tallies, keys.join(' '), () => ({ keys, tally: emptyTally() })).tally;

/** The sums of some rows by day, project and agent. */
export class TallyBatch {
  private readonly agentDays: Tallies = new Map();

  add(row: ReadRow, day: number, project: string): void {
    countRow(tallyAt(this.agentDays, day, project, JSON.stringify(row.agentId)), row);
  }

  saveTo(db: Sqlite): void {
    const [agents, days]: [Tallies, Tallies] = [new Map(), new Map()];
    for (const { keys, tally } of this.agentDays.values()) {
      addTo(tallyAt(days, ...keys.slice(0, 2)), tally);
      addTo(tallyAt(agents, ...keys.slice(1)), tally);
    }
    for (const [table, tallies] of Object.entries({ agents, days, agent_days: this.agentDays })) {
      upsert(db, table, adding(TALLY_FIELDS), tallies.values(), ({ keys, tally }) => [
        ...keys,
        ...TALLY_FIELDS.map((field) => tally[field]),
      ]);
    }
  }
}
