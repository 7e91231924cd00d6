#!/usr/bin/env node
import { holdingSignals } from "./signals";

const args = process.argv.slice(2);

try {
  // This is not a top-level import, so that a platform without the native module gets a message instead of a stack
  // trace.
  const { native }: typeof import("./native") = require("./native");
  const run = (): number => native.run(["plangate", ...args]);
  process.exitCode = args.includes("apply") || args.includes("undo") ? holdingSignals(run) : run();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  // A hook must exit with 0, because a coding agent would block the edit on any other status.
  process.exitCode = args.includes("hook") ? 0 : 2;
}
