// The control in proxy.mjs: what one more hop costs on this machine, with no work done on the request.
import http from 'node:http';

const upstream = process.argv.find((argument) => argument.startsWith('--upstream=')).split('=')[1];
const server = http.createServer((request, response) => {
  request.pipe(http.request(upstream + request.url, { method: 'POST' }, (reply) => reply.pipe(response)));
});
server.listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
