#!/usr/bin/env node
import { native } from "./native";

process.exitCode = native.run(["plangate", ...process.argv.slice(2)]);
