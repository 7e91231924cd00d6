/** Keeps Ctrl-C from stopping the process in the middle of a change. */

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, which writes files. A signal that would end the process is delayed until `work` has returned. */
export function holdingSignals<T>(work: () => T): T {
  // When a signal has a listener, Node.js delivers it only between turns of the event loop, so it cannot interrupt
  // `work`.
  const unhandled = SIGNALS.filter((signal) => process.listenerCount(signal) === 0);
  const release = (): void => unhandled.forEach((signal) => process.off(signal, deliver));
  const deliver = (signal: NodeJS.Signals): void => {
    release();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  unhandled.forEach((signal) => process.on(signal, deliver));
  try {
    return work();
  } finally {
    setImmediate(() => setImmediate(release));
  }
}
