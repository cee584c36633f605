const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/**
 * Keeps the signals that would end the process from doing so in the middle of synchronous work. At the event loop's next
 * turn they end it after all, once `windDown` has settled. A signal that the program itself listens for is left to it.
 * @returns the function that lets them go
 */
export function holdSignals(windDown?: () => Promise<unknown>): () => void {
  const held = SIGNALS.filter((signal) => process.listenerCount(signal) === 0);
  const release = () => held.forEach((signal) => process.off(signal, end));
  const end = async (signal: NodeJS.Signals) => {
    // A second Ctrl-C finds no listener, and does not wait.
    release();
    if (process.listenerCount(signal) > 0) return;
    await windDown?.();
    process.kill(process.pid, signal);
  };
  for (const signal of held) process.on(signal, end);
  return release;
}
