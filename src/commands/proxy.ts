import { Flags, type Interfaces } from '@oclif/core';
import { ThriftCommand } from '../cli/command.js';
import { pathFlags, pathsFrom } from '../cli/flags.js';
import { greeting, warnings } from '../lib/proxy/greeting.js';
import { findTunnel } from '../lib/proxy/relay/tunnel.js';
import { startProxy } from '../lib/proxy/server.js';
import { resolveSettings, SETTINGS, type SettingName, TRIM_MODES, type TrimMode } from '../lib/proxy/settings.js';

interface ProxyStart {
  url: string;
  upstream: string;
  trim: TrimMode;
  budget: number | null;
}

function setting(name: SettingName, what: string, helpValue = 'N'): Interfaces.OptionFlag<string | undefined> {
  const { variable, fallback } = SETTINGS[name];
  return Flags.string({ summary: `${what} Default: $${variable}, else ${fallback}.`, helpValue });
}

export default class ProxyCommand extends ThriftCommand {
  static override summary = 'Run a local gateway that trims model requests, meters them and rides out rate limits.';

  static override description =
    `Point a client's base URL at the proxy and keep its API key. It understands Anthropic Messages, OpenAI Chat Completions and OpenAI Responses, and relays anything else unchanged.

--trim safe shortens only oversize tool results, in the same way on every turn, so the provider's cache holds. --trim hard also drops the oldest whole turns to fit --budget, which can cost more than it saves. --trim off only meters.`;

  static override examples = [
    { description: 'Stand in front of Anthropic:', command: '<%= config.bin %> proxy' },
    {
      description: 'Stand in front of OpenAI, and only meter:',
      command: '<%= config.bin %> proxy --upstream https://api.openai.com --port 8788 --trim off',
    },
    { description: 'Hold requests to 60,000 tokens:', command: '<%= config.bin %> proxy --budget 60000' },
  ];

  static override flags = {
    upstream: setting('upstream', "The provider's base URL.", 'URL'),
    host: setting('host', 'The address to listen on.', 'HOST'),
    port: setting('port', 'The port; 0 picks a free one.'),
    trim: Flags.option({
      options: TRIM_MODES,
      summary: 'What to trim. Default: safe, or hard if a budget is given.',
    })(),
    budget: setting('budget', 'The tokens a request may hold under --trim hard, which giving it selects.'),
    'max-result-tokens': setting('max-result-tokens', 'Tool results above this are shortened to it.'),
    'max-concurrency': setting('max-concurrency', 'Upstream calls at once.'),
    'max-queue': setting('max-queue', 'Requests that may wait for a place.'),
    'max-retries': setting('max-retries', 'Retries of a rate-limited request.'),
    'backoff-base-ms': setting('backoff-base-ms', 'The first wait when the provider names none; it doubles.'),
    'max-backoff-ms': setting('max-backoff-ms', 'The longest single wait.'),
    'max-wait-ms': setting('max-wait-ms', 'The longest that one request waits over all its retries.'),
    'meter-path': pathFlags['meter-path'],
    'control-path': pathFlags['control-path'],
  };

  async run(): Promise<ProxyStart> {
    const { flags } = await this.parse(ProxyCommand);
    // The proxy may outlive the terminal or the script that was reading its notices.
    process.stderr.on('error', () => {});
    const notify = (text: string): void => this.notify(text);
    const settings = resolveSettings(flags, process.env, notify);
    settings.tunnel = findTunnel(settings.upstream, notify);
    const { url, close } = await startProxy(settings, pathsFrom(flags), notify);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
    for (const warning of warnings(settings)) notify(warning);
    this.print(greeting(url, settings, process.platform));
    return { url, upstream: settings.upstream.href, trim: settings.trim, budget: settings.budgetTokens ?? null };
  }
}
