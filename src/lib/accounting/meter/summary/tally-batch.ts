import type { Sqlite } from '../../../disk/sqlite.js';
import type { ReadRow } from '../read-rows.js';
import { adding, entryOf, upsert } from './sums.js';
import { countRow, emptyTally, TALLY_FIELDS, type Tally } from './tally.js';

interface Day {
  tally: Tally;
  agents: Map<string, Tally>;
}

interface Agent {
  tally: Tally;
  lastAt: number;
}

interface Project {
  days: Map<number, Day>;
  agents: Map<string, Agent>;
}

/** As `agent_days` holds it: the figures in the order of `TALLY_FIELDS`. */
export type PackedTally = [agent: string, figures: number[]];

const emptyProject = (): Project => ({ days: new Map(), agents: new Map() });
const emptyAgent = (): Agent => ({ tally: emptyTally(), lastAt: 0 });
const emptyDay = (): Day => ({ tally: emptyTally(), agents: new Map() });

/** The sums of some rows by project, day and agent. */
export class TallyBatch {
  private readonly projects = new Map<string, Project>();

  add(row: ReadRow, dayNumber: number, projectKey: string): void {
    const project = entryOf(this.projects, projectKey, emptyProject);
    const day = entryOf(project.days, dayNumber, emptyDay);
    countRow(day.tally, row);
    countRow(entryOf(day.agents, row.agentId, emptyTally), row);
    const agent = entryOf(project.agents, row.agentId, emptyAgent);
    countRow(agent.tally, row);
    agent.lastAt = Math.max(agent.lastAt, row.at);
  }

  saveTo(db: Sqlite): void {
    const merge = adding(TALLY_FIELDS);
    for (const [project, { days, agents }] of this.projects) {
      upsert(db, 'agents', `lastAt = max(lastAt, excluded.lastAt), ${merge}`, agents, ([agent, { lastAt, tally }]) => [
        project,
        JSON.stringify(agent),
        lastAt,
        ...Object.values(tally),
      ]);
      upsert(db, 'days', merge, days, ([day, { tally }]) => [day, project, ...Object.values(tally)]);
      for (const [day, { agents: active }] of days) {
        const packed = [...active].map(([agent, tally]): PackedTally => [agent, Object.values(tally)]);
        db.run('INSERT INTO agent_days VALUES (?, ?, ?)', day, project, JSON.stringify(packed));
      }
    }
  }
}
