#!/usr/bin/env node
import { holdingSignals } from "./signals";

const args = process.argv.slice(2);

try {
  // Not imported above, so that a platform without a native half gets a message and no stack trace.
  const { native }: typeof import("./native") = require("./native");
  const run = (): number => native.run(["plangate", ...args]);
  process.exitCode = args.includes("apply") || args.includes("undo") ? holdingSignals(run) : run();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  // To a coding agent, any other status of a hook would block the edit.
  process.exitCode = args[0] === "hook" ? 0 : 2;
}
