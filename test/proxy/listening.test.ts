import http from 'node:http';
import { expect } from 'chai';
import { listen } from '../../src/lib/base/listen.js';
import { foreignHeader } from '../../src/lib/base/loopback.js';

describe('a local server', () => {
  it('accepts its own names and pages', () => {
    for (const host of ['127.0.0.1:8787', 'LOCALHOST:8787', '[::1]:1', 'localhost']) {
      expect(foreignHeader({ host }, '127.0.0.1'), host).to.equal(undefined);
      expect(foreignHeader({ host, origin: `http://${host}` }, '127.0.0.1'), host).to.equal(undefined);
    }
  });

  it('refuses a foreign Host or Origin', () => {
    for (const host of ['example.invalid', '127.0.0.1.example.invalid', 'a@localhost', '192.0.2.1', '', undefined]) {
      expect(foreignHeader({ host }, '127.0.0.1'), host).to.equal('Host');
    }
    for (const origin of ['https://example.invalid', 'null', 'http://localhost:3000', '']) {
      expect(foreignHeader({ host: 'localhost:8787', origin }, '127.0.0.1'), origin).to.equal('Origin');
    }
  });

  it('accepts addresses, but no foreign name, once it is exposed', () => {
    expect(foreignHeader({ host: '192.0.2.1:8787' }, '0.0.0.0')).to.equal(undefined);
    expect(foreignHeader({ host: 'example.invalid:8787' }, '0.0.0.0')).to.equal('Host');
  });

  it('explains a busy port, a port out of range and an empty host', async () => {
    const first = http.createServer();
    const { port } = new URL(await listen(first, { host: '127.0.0.1', port: 0 }));
    const failure = (host, port) => listen(http.createServer(), { host, port }).catch((error) => error);
    const busy = await failure('127.0.0.1', Number(port));
    first.close();
    expect(busy.code).to.equal('port_in_use');
    expect(busy.message).to.contain(port).and.contain('--port');
    expect((await failure('127.0.0.1', 70_000)).code).to.equal('invalid_port');
    expect((await failure('', 0)).code).to.equal('invalid_host');
  });
});
