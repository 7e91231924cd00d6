#!/usr/bin/env node
import { native } from "./native";
import { holdingSignals } from "./signals";

const args = process.argv.slice(2);
const run = (): number => native.run(["plangate", ...args]);

process.exitCode = args.includes("apply") || args.includes("undo") ? holdingSignals(run) : run();
