import { pathFlags } from '../../cli/flags.js';
import { narrowingFlags, narrowingFrom, PanelCommand, panelFrom, pricingFlags } from '../../cli/panel/command.js';
import { projectTable } from '../../cli/panel/tables.js';
import { emptyText } from '../../lib/panel/empty.js';
import type { ProjectFigures } from '../../lib/panel/views.js';
import { UNATTRIBUTED_MEANING } from '../../lib/panel/wording.js';

export default class Projects extends PanelCommand {
  static override summary = "List each project's net saving.";
  static override description =
    "Largest first. A repository's worktrees and clones are one project. Rows that name none, such as those of earlier releases, are listed last as unattributed.";
  static override examples = [
    '<%= config.bin %> panel projects',
    '<%= config.bin %> panel projects --period 7d --json',
  ];
  static override flags = { ...narrowingFlags, ...pricingFlags, ...pathFlags };

  async run(): Promise<{ projects: ProjectFigures[] }> {
    const { flags } = await this.parse(Projects);
    const panel = panelFrom(flags);
    const narrowing = narrowingFrom(flags);
    const projects = panel.projects(narrowing);
    this.print(projects.length === 0 ? emptyText('projects', narrowing) : projectTable(projects));
    if (projects.some(({ path }) => path === null)) this.print(`\n${UNATTRIBUTED_MEANING}`);
    this.warnOfTrouble(panel.summary());
    return { projects };
  }
}
