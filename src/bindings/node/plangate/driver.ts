/** Runs the agent loop with the caller's functions. */

import { ChunkEncoder, fromNative, textOf, toNative, wellFormed } from "./crossing";
import type { NativeSession, NativeValidator } from "./native";
import type { Command, Diagnostic } from "./reports";
import type { DriveOptions, Outcome, Reply } from "./shapes";
import { holdingSignals } from "./signals";

type Need = { prompt: string } | { hazard: Diagnostic } | { command: Command } | Outcome;

export async function drive(validator: NativeValidator, task: string, options: DriveOptions): Promise<Outcome> {
  const { model, run, ask, ...rest } = options;
  const session = validator.drive(wellFormed(task), toNative(rest), ask !== undefined);
  const next = (step: () => unknown): Need => fromNative(holdingSignals(step));
  let need = fromNative<Need>(session.start());
  for (;;) {
    if ("prompt" in need) {
      const stopReason = await pushReply(await model(need.prompt), session, validator);
      need = next(() => session.answered(stopReason));
    } else if ("hazard" in need) {
      const isAllowed = (await ask?.(need.hazard)) === true;
      need = next(() => session.decided(isAllowed));
    } else if ("command" in need) {
      const { status, output } = await run(need.command);
      if (typeof output !== "string") throw new TypeError("run must return { status, output }, with a string as output");
      // A process that was killed by a signal has no exit status.
      need = next(() => session.exited(status ?? -1, output));
    } else {
      return need;
    }
  }
}

/** Pushes a reply, whole or in chunks, until it ends or can no longer be valid. Returns its stop reason. */
async function pushReply(
  reply: Reply | Iterable<Reply> | AsyncIterable<Reply>,
  session: NativeSession,
  validator: NativeValidator,
): Promise<string | null> {
  const typeError = (): Error => new TypeError("the model must return { text, stopReason }, or an iterable of those");
  if (typeof reply !== "object" || reply === null) throw typeError();
  const chunks = new ChunkEncoder();
  let stopReason: string | null = null;
  for await (const chunk of Symbol.asyncIterator in reply || Symbol.iterator in reply ? reply : [reply]) {
    if (typeof chunk !== "object" || chunk === null) throw typeError();
    // With the provider's spelling, every answer would count as cut off, and the model would be blamed.
    if (!("stopReason" in chunk) && ("stop_reason" in chunk || "finish_reason" in chunk)) throw typeError();
    stopReason = chunk.stopReason ?? stopReason;
    if (chunk.calls && chunk.text) throw new TypeError("the model must return text or calls, and not both");
    const text = chunk.calls ? textOf(chunk.calls, validator) : (chunk.text ?? "");
    if (!session.push(chunks.encode(text))) return stopReason;
  }
  // A stream without a stop reason was dropped, and may end in the middle of a character without an error.
  if (stopReason !== null) chunks.end();
  return stopReason;
}
