import { isLoopback } from '../base/loopback.js';
import { CLIENTS } from '../clients/registry.js';
import { formatCount } from '../text/display.js';
import type { ProxySettings } from './settings.js';

function describeTrim({ trim, budgetTokens = 0, maxResultTokens }: ProxySettings): string {
  const shortening = `Tool results over ${formatCount(maxResultTokens)} tokens are shortened.`;
  if (trim === 'off') return 'Requests are only metered.';
  if (trim === 'safe') return `${shortening} History is never dropped.`;
  return `${shortening} The oldest turns are dropped to fit ${formatCount(budgetTokens)} tokens.`;
}

function anthropicLines(url: string, assign: (name: string, value: string) => string): string[] {
  const clients = CLIENTS.flatMap(({ name, setup }) => (setup?.behindProxy ? [{ name, ...setup.behindProxy }] : []));
  return [
    '',
    `${clients.map(({ name }) => name).join(', ')} and the Anthropic SDKs:`,
    `  ${assign('ANTHROPIC_BASE_URL', url)}`,
    ...clients.flatMap(({ notes }) => notes),
  ];
}

function openAiLines(baseUrl: string, assign: (name: string, value: string) => string): string[] {
  return ['', 'The OpenAI SDKs:', `  ${assign('OPENAI_BASE_URL', baseUrl)}`];
}

/** What the proxy does, and the lines that point a client at it. */
export function greeting(url: string, settings: ProxySettings, platform: NodeJS.Platform): string {
  const { hostname, pathname, href } = settings.upstream;
  const assign = (name: string, value: string): string =>
    platform === 'win32' ? `$env:${name} = "${value}"` : `export ${name}=${value}`;
  // One provider's lines beside the other's upstream would send a key to the wrong company.
  const isAnthropic = hostname === 'api.anthropic.com';
  const isOpenAi = hostname === 'api.openai.com' || hostname === 'chatgpt.com';
  return [
    `Thrift proxy listening on ${url}`,
    `Upstream: ${href.replace(/\/$/, '')}${settings.tunnel ? `, through ${settings.tunnel.origin}` : ''}`,
    `Trim: ${settings.trim}. ${describeTrim(settings)}`,
    ...(isOpenAi ? [] : anthropicLines(url, assign)),
    ...(isAnthropic
      ? ['', 'For OpenAI, start a second proxy with --upstream https://api.openai.com and another --port.']
      : openAiLines(/^\/$|\/v1\/?$/.test(pathname) ? `${url}/v1` : url, assign)),
  ].join('\n');
}

export function warnings({ host, trim, upstream }: ProxySettings): string[] {
  const exposed = `Warning: ${host} is open to other machines. The proxy has no login or TLS, and API keys pass through it.`;
  const plain = `Warning: the upstream is plain http, so API keys travel to ${upstream.host} unencrypted.`;
  const cutting =
    'Warning: cutting cached history can cost more than it saves, because what is left must be cached again. "thrift panel" shows the money.';
  return [
    ...(isLoopback(host) ? [] : [exposed]),
    ...(upstream.protocol === 'http:' && !isLoopback(upstream.hostname) ? [plain] : []),
    ...(trim === 'hard' ? [cutting] : []),
  ];
}
