// Chromium, driven over the DevTools protocol on a pipe. It can resolve no host.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const FLAGS = [
  '--headless',
  '--no-sandbox',
  '--disable-gpu',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--remote-debugging-pipe',
  '--window-size=1200,900',
];

const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

/**
 * Starts a browser for the length of a test. Returns `open(path, {width, height})`, which resolves to the page:
 * `{evaluate, click, press, type, screenshot, requests, log}`. The log has the browser's complaints and script errors.
 */
export async function startChromium(t) {
  const profile = mkdtempSync(join(tmpdir(), 'bifpack-chromium-'));
  const stdio = ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'];
  const browser = spawn('chromium', [...FLAGS, `--user-data-dir=${profile}`], { stdio });
  await once(browser, 'spawn');

  const messages = new EventEmitter();
  let [unread, lastId] = ['', 0];
  browser.stdio[4].setEncoding('utf8').on('data', (chunk) => {
    const pieces = (unread + chunk).split('\0');
    unread = pieces.pop();
    for (const { id, method, sessionId, ...rest } of pieces.map((piece) => JSON.parse(piece))) {
      messages.emit(id ?? `${sessionId} ${method}`, rest);
    }
  });
  const post = (message) => browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, ...message })}\0`);
  const send = async (method, params, sessionId) => {
    post({ method, params, sessionId });
    const [{ result, error }] = await once(messages, lastId);
    if (error || result.exceptionDetails) throw new Error(JSON.stringify(error ?? result.exceptionDetails));
    return result;
  };
  t.teardown(async () => {
    post({ method: 'Browser.close' });
    await once(browser, 'exit');
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });

  return async (path, { width = 1200, height = 800 } = {}) => {
    const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const [requests, log] = [[], []];
    messages.on(`${sessionId} Network.requestWillBeSent`, ({ params }) => requests.push(params.request.url));
    messages.on(`${sessionId} Log.entryAdded`, ({ params }) => log.push(params.entry.text));
    messages.on(`${sessionId} Runtime.exceptionThrown`, ({ params }) => log.push(JSON.stringify(params)));
    const tell = (method, params) => send(method, params, sessionId);
    for (const domain of ['Network', 'Log', 'Page', 'Runtime']) await tell(`${domain}.enable`, {});
    await tell('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
    await tell('Emulation.setFocusEmulationEnabled', { enabled: true });
    const loaded = once(messages, `${sessionId} Page.loadEventFired`);
    await send('Page.navigate', { url: pathToFileURL(path).href }, sessionId);
    await loaded;
    return {
      requests,
      log,
      async evaluate(probe, ...values) {
        const expression = `(${probe})(...${JSON.stringify(values)})`;
        return (await tell('Runtime.evaluate', { expression, returnByValue: true })).result.value;
      },
      async click(x, y) {
        for (const type of ['mousePressed', 'mouseReleased'])
          await tell('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
      },
      async press(...keys) {
        for (const key of keys) {
          const text = key === 'Enter' ? '\r' : undefined;
          for (const type of ['keyDown', 'keyUp'])
            await tell('Input.dispatchKeyEvent', { type, key, text, windowsVirtualKeyCode: KEY_CODES[key] });
        }
      },
      type: (text) => tell('Input.insertText', { text }),
      screenshot: async () => Buffer.from((await tell('Page.captureScreenshot', {})).data, 'base64'),
    };
  };
}
