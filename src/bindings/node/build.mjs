// Builds the native module into dist/. PLANGATE_PROFILE=dev builds it faster, for tests.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";

const profile = process.env.PLANGATE_PROFILE ?? "release";
const build = ["rustc", "--locked", "--lib", "--crate-type=cdylib", "--features=node", `--profile=${profile}`];
const log = execFileSync("cargo", [...build, "--message-format=json-render-diagnostics"], {
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
});
/** @type {{ target?: { name: string }, filenames?: string[] }[]} */
const messages = log.trim().split("\n").map((line) => JSON.parse(line));
const library = messages.findLast((message) => message.target?.name === "plangate")?.filenames?.[0];
if (!library) throw new Error("cargo built no library");
mkdirSync("dist", { recursive: true });
copyFileSync(library, `dist/plangate.${process.platform}-${process.arch}.node`);
