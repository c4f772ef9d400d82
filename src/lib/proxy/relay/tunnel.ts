import { getProxyForUrl } from 'proxy-from-env';

/**
 * The network's own proxy for an https upstream, by HTTPS_PROXY and NO_PROXY. A plain http upstream is a nearby
 * server, and a proxy could read the keys sent to it, so it is always called directly.
 */
export function findTunnel(upstream: URL, notify: (text: string) => void): URL | undefined {
  const named = upstream.protocol === 'https:' ? getProxyForUrl(upstream.href) : '';
  if (!named) return undefined;
  // The library gives a bare `host:port` the upstream's scheme, where curl and npm take it for http.
  const isAsWritten = Object.values(process.env).includes(named);
  const address = isAsWritten ? named : named.replace(/^https:/, 'http:');
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  // The value is not repeated, because it may hold a password.
  notify('Warning: HTTPS_PROXY or ALL_PROXY is not an http or https URL, so the upstream is called directly.');
  return undefined;
}
