/** Keeping Ctrl-C from stopping the process in the middle of a change. */

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, which writes files. A signal that would have ended the process meanwhile ends it just afterwards. */
export function holdingSignals<T>(work: () => T): T {
  // With a listener, Node.js delivers a signal only between two turns of its event loop.
  const unheard = SIGNALS.filter((signal) => process.listenerCount(signal) === 0);
  const release = (): void => unheard.forEach((signal) => process.off(signal, deliver));
  const deliver = (signal: NodeJS.Signals): void => {
    release();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  unheard.forEach((signal) => process.on(signal, deliver));
  try {
    return work();
  } finally {
    setImmediate(() => setImmediate(release));
  }
}
