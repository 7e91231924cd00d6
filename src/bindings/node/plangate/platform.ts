/** Loads the native module. A build from source puts it beside this file. Otherwise it is in a platform package. */

import { existsSync } from "node:fs";
import { join } from "node:path";

export function loadNative<Native>(): Native {
  const platform = `${process.platform}-${process.arch}`;
  const built = join(__dirname, `plangate.${platform}.node`);
  if (existsSync(built)) return require(built);

  // Linux has a package for glibc and one for musl. If both are installed, only the right one loads.
  const manifest: { optionalDependencies?: object } = require("../package.json");
  const packages = Object.keys(manifest.optionalDependencies ?? {}).filter((name) =>
    `${name}-`.startsWith(`plangate-${platform}-`),
  );
  if (packages.length === 0) {
    throw new Error(`plangate is not prebuilt for ${platform}. Install it from its git repository, which needs Rust`);
  }
  const failures: string[] = [];
  for (const name of packages) {
    try {
      return require(name);
    } catch (error) {
      failures.push(`\n  ${name}: ${String(error).split("\n")[0]}`);
    }
  }
  throw new Error(
    `plangate cannot load its package for ${platform}. Install plangate again, with its optional dependencies${failures.join("")}`,
  );
}
