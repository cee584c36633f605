const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets Ctrl-C abort `work`, and then ends the process by that signal, which is how a shell knows to stop its script. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (name: NodeJS.Signals) => controller.abort(name);
  // A second Ctrl-C finds no listener, and does not wait.
  for (const name of SIGNALS) process.once(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
    if (controller.signal.aborted) {
      process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
      // A preloaded tool may listen for the signal too, and passes it on only in a later turn.
      await new Promise((resolve) => setTimeout(resolve, 5000));
    }
  }
}
