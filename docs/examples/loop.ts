import { spawn, spawnSync } from "node:child_process";

import { type Command, drive, type Exit, type Outcome, type Reply } from "plangate";

/** Yours to approve and run: plangate never does. */
function run({ text, cwd, env, timeout, background }: Command): Exit {
  const how = { shell: true, cwd, env: { ...process.env, ...env } };
  if (background) return { status: 0, output: `started as process ${spawn(text, { ...how, stdio: "ignore" }).pid}` };
  const ended = spawnSync(text, { ...how, timeout: timeout === null ? undefined : timeout * 1000 });
  return { status: ended.status, output: `${ended.stdout}${ended.stderr}${ended.error ?? ""}` };
}

/** `model` streams chunks of `text`, and gives its provider's `stopReason` in the last. */
export function carryOut(model: (prompt: string) => AsyncIterable<Reply>, task: string, root: string): Promise<Outcome> {
  return drive(task, { format: "coding", root, model, run });
}
