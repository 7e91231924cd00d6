"""Installs the artifacts in a folder as a user would, with no Rust and no network, and runs each on two example plans."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
PYTHON_PROGRAM = """
import plangate
print(*(plangate.check(open(name, encoding="utf-8").read()).valid for name in ["plan.md", "misnested.md"]))
"""
NODE_PROGRAM = """
import { readFileSync } from "node:fs";
import { check } from "plangate";
console.log(...["plan.md", "misnested.md"].map((name) => check(readFileSync(name, "utf8")).valid));
"""


def run(*command: str | Path, status: int = 0, prints: str = "", stdin: bytes = b"") -> None:
    program = shutil.which(command[0]) or sys.exit(f"error: {command[0]} was not found")
    done = subprocess.run([program, *command[1:]], input=stdin, capture_output=True, check=False)
    output = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode != status or prints not in output:
        sys.exit(f"{output}error: {command} gave status {done.returncode}; expected {status} and {prints!r}")


def install(what: str, *command: str | Path) -> None:
    start = time.perf_counter()
    run(*command)
    print(f"{what}: installed in {time.perf_counter() - start:.1f} s")


def try_command(plangate: Path, version: str) -> None:
    run(plangate, "--version", prints=f"plangate {version}")
    run(plangate, "check", "plan.md")
    run(plangate, "check", "misnested.md", status=1, prints="misnested-fence")
    requests = [b'{"id":1,"method":"initialize"}', b'{"id":2,"method":"shutdown"}', b'{"method":"exit"}']
    messages = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in requests)
    run(plangate, "server", stdin=messages, prints="serverInfo")


def only(folder: Path, pattern: str) -> Path:
    found = list(folder.glob(pattern))
    if len(found) != 1:
        sys.exit(f"error: {folder} has {len(found)} files like {pattern}, and must have one")
    return found[0]


def check(dist: Path, here: Path) -> None:
    checksum, name = only(dist, "*.sha256").read_text().split()
    if hashlib.sha256((dist / name).read_bytes()).hexdigest() != checksum:
        sys.exit(f"error: {name} does not match its checksum")
    main_package = only(dist, "plangate-[0-9]*.tgz")
    version = main_package.stem.removeprefix("plangate-")
    shutil.unpack_archive(dist / name, here / "archive")
    try_command(only(here, "archive/*/plangate*"), version)

    run(sys.executable, "-m", "venv", "venv")
    scripts, exe = (here / "venv/Scripts", ".exe") if os.name == "nt" else (here / "venv/bin", "")
    install("wheel", scripts / f"pip{exe}", "install", "--no-index", only(dist, "*-abi3-*.whl"))
    try_command(scripts / f"plangate{exe}", version)
    run(scripts / f"python{exe}", "-c", PYTHON_PROGRAM, prints="True False")

    Path("package.json").write_text("{}")
    install("npm", "npm", "install", "--offline", main_package, only(dist, "plangate-[a-z]*.tgz"))
    try_command(here / "node_modules/.bin" / ("plangate.cmd" if os.name == "nt" else "plangate"), version)
    run("node", "--input-type=module", stdin=NODE_PROGRAM.encode(), prints="true false")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the output of build.py for this machine")
    dist, before = parser.parse_args().folder.resolve(), Path.cwd()
    folders = os.environ["PATH"].split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join(it for it in folders if not shutil.which("cargo", path=it))
    with tempfile.TemporaryDirectory() as here:
        for name in ["plan.md", "misnested.md"]:
            shutil.copy(EXAMPLES / name, here)
        os.chdir(here)
        try:
            check(dist, Path(here))
        finally:
            # Windows cannot delete the working directory.
            os.chdir(before)
    print("The archive, the wheel and the npm packages work.")


if __name__ == "__main__":
    main()
