import { Flags } from '@oclif/core';
import { countFlag, pathFlags } from '../../cli/flags.js';
import { PanelCommand, pricedPanelFrom, pricingFlags } from '../../cli/panel/command.js';
import { serveDashboard } from '../../lib/panel/server/server.js';

export default class Serve extends PanelCommand {
  static override summary = 'Show the panel in a browser.';
  static override description =
    'It prints its address and runs until stopped. The page loads nothing from the network. An address that other machines can reach needs a token.';
  static override examples = ['<%= config.bin %> panel serve', '<%= config.bin %> panel serve --port 0'];
  static override enableJsonFlag = false;
  static override flags = {
    host: Flags.string({ summary: 'The address to listen on.', env: 'THRIFT_PANEL_HOST', default: '127.0.0.1' }),
    port: countFlag({ summary: 'The port; 0 picks a free one.', env: 'THRIFT_PANEL_PORT', default: 8585 }),
    token: Flags.string({
      summary: 'A secret of 16 or more characters that every request must carry.',
      env: 'THRIFT_PANEL_TOKEN',
    }),
    ...pricingFlags,
    ...pathFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Serve);
    const { host, port, token } = flags;
    const panel = await pricedPanelFrom(flags, { isLive: true });
    // Before listening, so that a wrong path fails here and a long first read shows its progress.
    const summary = panel.summary();
    panel.history.receipts({ offset: 0, limit: 0 });
    const { url, close } = await serveDashboard(panel, { host, port, token });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => close().then(() => panel.close()));
    this.print(`Thrift panel: ${url}${token === undefined ? '' : `/?token=${encodeURIComponent(token)}`}`);
    this.warnOfTrouble(summary);
  }
}
