import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { expect } from 'chai';
import { createSandbox, scratchFolder } from '../support/sandbox.js';
import { closeAll, open, replyTo, spawnProxy } from './support/gateway.js';

async function urlOf(scheme, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

describe("the proxy behind a network's own proxy", () => {
  const tunnels = [];
  const servers = [];
  const at = { upstream: '', network: '', certificate: '' };

  before(async () => {
    const cwd = scratchFolder();
    const request =
      'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
    const [key, cert] = ['key', 'cert'].map((name) => fs.readFileSync(path.join(cwd, name)));
    const upstream = https.createServer({ key, cert }, (request, response) => {
      request.resume().on('end', () => response.end(JSON.stringify(request.headers)));
    });
    const network = http.createServer().on('connect', ({ url, headers }, client) => {
      tunnels.push({ url, headers });
      client.on('error', () => {});
      if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`) return client.end('HTTP/1.1 407 No\r\n\r\n');
      const onward = net.connect(upstream.address().port, '127.0.0.1').on('error', () => client.destroy());
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(onward).pipe(client);
    });
    servers.push(upstream, network);
    at.upstream = await urlOf('https', upstream);
    at.network = await urlOf('http', network);
    at.certificate = path.join(cwd, 'cert');
  });
  after(() => {
    for (const server of servers) server.close().closeAllConnections();
  });
  afterEach(() => {
    tunnels.length = 0;
    closeAll();
  });

  const withLogin = (password) => at.network.replace('//', `//me:${password}@`);
  async function start(env) {
    const proxy = await spawnProxy(createSandbox(), at.upstream, [], {
      env: { NODE_EXTRA_CA_CERTS: at.certificate, ...env },
    });
    return { ...proxy, send: () => replyTo(open(proxy.url, { headers: { 'x-api-key': 'the-key' } })) };
  }

  for (const name of ['HTTPS_PROXY', 'https_proxy']) {
    it(`keeps one tunnel through ${name}, and shows neither side the other's secret`, async () => {
      const { send, output } = await start({ [name]: withLogin('p%40ss'), NO_PROXY: 'example.invalid' });
      await send();
      expect((await send()).json())
        .to.include({ 'x-api-key': 'the-key' })
        .and.not.have.property('proxy-authorization');
      expect(tunnels.map(({ url }) => `https://${url}`)).to.deep.equal([at.upstream]);
      expect(JSON.stringify(tunnels)).not.to.include('the-key');
      expect(output.stdout).to.include(`through ${at.network}`).and.not.include('p%40ss');
    });
  }

  it('takes a proxy without a scheme for an http one', async () => {
    const { send } = await start({ HTTPS_PROXY: withLogin('p%40ss').replace('http://', '') });
    expect((await send()).status).to.equal(200);
  });

  it('goes directly to a host in NO_PROXY', async () => {
    const { send } = await start({ HTTPS_PROXY: withLogin('p%40ss'), NO_PROXY: 'example.invalid, 127.0.0.1' });
    expect([(await send()).status, tunnels]).to.deep.equal([200, []]);
  });

  it('names a refused tunnel, without its password', async () => {
    const { status, bytes } = await (await start({ HTTPS_PROXY: withLogin('wrong') })).send();
    expect(status).to.equal(502);
    expect(String(bytes)).to.include(`through ${at.network}`).and.include('407').and.not.include('wrong');
  });

  it('warns of a kind of proxy that it cannot use', async () => {
    const { send, output } = await start({ HTTPS_PROXY: at.network.replace('http', 'socks5') });
    expect((await send()).status).to.equal(200);
    expect(output.stderr).to.include('called directly');
  });
});
