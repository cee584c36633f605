// A compile service: POST a kernel's bitcode, and get it back with its builtins. SIGHUP opens the package again.
//   node service.js opencl.bifbc 8080
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { BifpackError, openPackageAsync } from 'bifpack';

const [path, port] = process.argv.slice(2);
let library = await openPackageAsync(path);

process.on('SIGHUP', async () => {
  // If the new file is bad, the old package stays. Closing that waits for the links that it has been given.
  const fresh = await openPackageAsync(path).catch(console.error);
  if (!fresh) return;
  await using old = library;
  library = fresh;
  console.log(`reopened ${old.name}`);
});

const server = createServer(async (request, response) => {
  try {
    const kernel = await buffer(request);
    response.end((await library.link(kernel, { signal: AbortSignal.timeout(10_000) })).bitcode);
  } catch (error) {
    const status =
      error instanceof BifpackError ? ({ 'queue-full': 503, 'worker-stopped': 500 }[error.code] ?? 400) : 500;
    response.writeHead(status).end(String(error));
  }
});
server.listen(Number(port), '127.0.0.1', () => console.log(JSON.stringify(server.address())));
