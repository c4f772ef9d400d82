import { pathFlags } from '../../cli/flags.js';
import { narrowingFlags, narrowingFrom, PanelCommand, pricedPanelFrom, pricingFlags } from '../../cli/panel/command.js';
import { projectTable } from '../../cli/panel/tables.js';
import { emptyText } from '../../lib/panel/empty.js';
import type { ProjectFigures } from '../../lib/panel/views.js';
import { PROJECTS_MEANING, UNATTRIBUTED_MEANING } from '../../lib/panel/wording.js';

export default class Projects extends PanelCommand {
  static override summary = "List each project's bill and saving.";
  static override description =
    "Largest saving first. A repository's worktrees and clones are one project. Rows that name none, such as those of earlier releases, are listed last as unattributed.";
  static override examples = [
    '<%= config.bin %> panel projects',
    '<%= config.bin %> panel projects --period 7d --json',
  ];
  static override flags = { ...narrowingFlags, ...pricingFlags, ...pathFlags };

  async run(): Promise<{ projects: ProjectFigures[] }> {
    const { flags } = await this.parse(Projects);
    const panel = await pricedPanelFrom(flags);
    const narrowing = narrowingFrom(flags);
    const projects = panel.projects(narrowing);
    this.print(
      projects.length === 0 ? emptyText('projects', narrowing) : `${projectTable(projects)}\n\n${PROJECTS_MEANING}`,
    );
    if (projects.some(({ path }) => path === null)) this.print(UNATTRIBUTED_MEANING);
    this.warnOfTrouble(panel.summary());
    return { projects };
  }
}
