"""Builds this machine's release artifacts: an archive with its checksum, a wheel, and the npm packages.

It needs Rust, Python 3.11 or later, Node.js, git and sh. It installs its other tools under target/.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]["version"]
# Each Rust target, with npm's name for it.
TARGETS = {
    "aarch64-apple-darwin": "darwin-arm64",
    "aarch64-pc-windows-msvc": "win32-arm64-msvc",
    "aarch64-unknown-linux-gnu": "linux-arm64-gnu",
    "aarch64-unknown-linux-musl": "linux-arm64-musl",
    "x86_64-apple-darwin": "darwin-x64",
    "x86_64-pc-windows-msvc": "win32-x64-msvc",
    "x86_64-unknown-linux-gnu": "linux-x64-gnu",
    "x86_64-unknown-linux-musl": "linux-x64-musl",
}
# Linux artifacts are linked with zig, so that they need only this glibc and not that of the build machine.
OLDEST_GLIBC = "2.17"


def run(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    """Returns the command's output. Its messages go to the terminal, and a failure ends the build."""
    program = shutil.which(command[0]) or sys.exit(f"error: {command[0]} is needed, and is not on the PATH")
    print("$", *command, file=sys.stderr, flush=True)
    done = subprocess.run(
        [program, *command[1:]],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"{done.stdout}error: {command[0]} failed with status {done.returncode}")
    return done.stdout


def install_tools() -> None:
    folder = ROOT / "target" / "release-tools"
    venv.create(folder, with_pip=True)
    os.environ["PATH"] = (
        f"{folder / ('Scripts' if os.name == 'nt' else 'bin')}{os.pathsep}{os.environ['PATH']}"
    )
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["release"]
    run("pip", "install", "--quiet", "--disable-pip-version-check", *tools)
    run("npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund")


@dataclass
class Build:
    target: str
    out: Path
    scratch: Path

    def compile(self, *what: str, rustflags: str = "") -> Path:
        """Builds the command or the library, and returns its file."""
        cargo = "cargo-zigbuild" if "linux" in self.target else "cargo"
        target = f"{self.target}.{OLDEST_GLIBC}" if self.target.endswith("gnu") else self.target
        if self.target.endswith("msvc"):
            # Windows does not come with the C runtime's DLL.
            rustflags = "-Ctarget-feature=+crt-static"
        options = ["--locked", "--release", f"--target={target}", "--message-format=json-render-diagnostics"]
        log = run(cargo, "rustc", *options, *what, env={"RUSTFLAGS": rustflags})
        built = [message for message in map(json.loads, log.splitlines()) if "filenames" in message]
        return Path(built[-1]["filenames"][0])

    def stage(self, name: str, *files: Path) -> Path:
        """Makes a folder with the licence and these files."""
        folder = self.scratch / name
        folder.mkdir()
        for file in [ROOT / "LICENSE", *files]:
            shutil.copy(file, folder)
        return folder

    def archive(self) -> None:
        name = f"plangate-{VERSION}-{self.target}"
        self.stage(name, self.compile("--bin=plangate"), ROOT / "README.md")
        kind = "zip" if "windows" in self.target else "gztar"
        archive = Path(shutil.make_archive(str(self.out / name), kind, self.scratch, name))
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        Path(f"{archive}.sha256").write_bytes(f"{checksum}  {archive.name}\n".encode())
        (self.out / "source-id.txt").write_bytes(run("sh", ".ci/release/source-id.sh").encode())

    def python_packages(self) -> None:
        linux = "musllinux_1_2" if "musl" in self.target else f"manylinux_{OLDEST_GLIBC.replace('.', '_')}"
        linking = ["--zig", f"--compatibility={linux}"] if "linux" in self.target else []
        run("maturin", "build", "--release", f"--target={self.target}", "--out", self.out, *linking)
        run("maturin", "sdist", "--out", self.out)

    def npm_platform_package(self) -> None:
        # A shared library cannot have its own copy of musl.
        rustflags = "-Ctarget-feature=-crt-static" if "musl" in self.target else ""
        library = self.compile("--lib", "--crate-type=cdylib", "--features=node", rustflags=rustflags)
        folder = self.stage("npm-platform")
        shutil.copy(library, folder / "plangate.node")
        platform = TARGETS[self.target]
        system, cpu = platform.split("-")[:2]
        manifest: dict[str, object] = {
            "name": f"plangate-{platform}",
            "description": f"The native part of plangate for {platform}",
            "license": "MIT",
            "main": "plangate.node",
            "os": [system],
            "cpu": [cpu],
        }
        if system == "linux":
            manifest["libc"] = ["musl" if "musl" in platform else "glibc"]
        self.pack(folder, manifest)

    def npm_main_package(self) -> None:
        folder = self.stage("npm-main", ROOT / "README.md")
        run("npx", "tsc", "--outDir", folder / "dist")
        manifest = json.loads((ROOT / "package.json").read_text("utf-8"))
        # These serve an install from git, which builds the native part and so needs no platform package.
        del manifest["scripts"], manifest["devDependencies"]
        manifest["optionalDependencies"] = {f"plangate-{platform}": VERSION for platform in TARGETS.values()}
        self.pack(folder, manifest)

    def pack(self, folder: Path, manifest: dict[str, object]) -> None:
        manifest["version"] = VERSION
        # npm accepts a package from a workflow only if the package names that workflow's repository.
        if repository := os.environ.get("GITHUB_REPOSITORY"):
            manifest["repository"] = {"type": "git", "url": f"git+https://github.com/{repository}.git"}
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
        run("npm", "pack", "--loglevel=warn", "--pack-destination", self.out, cwd=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", help="a Rust target [default: this machine's]")
    parser.add_argument("--tag", help="the release's tag, which must be v and the version in Cargo.toml")
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "dist", help="[default: target/dist]")
    args = parser.parse_args()
    if args.tag not in (None, f"v{VERSION}"):
        sys.exit(f"error: the tag is {args.tag}, but Cargo.toml has the version {VERSION}")
    target = args.target or run("rustc", "--print=host-tuple").strip()
    if target not in TARGETS:
        sys.exit(f"error: there is no release for {target}. The targets are: {', '.join(TARGETS)}")

    install_tools()
    with tempfile.TemporaryDirectory() as scratch:
        build = Build(target, Path(scratch, "out"), Path(scratch))
        build.out.mkdir()
        build.archive()
        build.npm_platform_package()
        build.npm_main_package()
        build.python_packages()
        # Only a complete set reaches the output folder.
        shutil.copytree(build.out, args.out, dirs_exist_ok=True)
        print(*(args.out / file.name for file in sorted(build.out.iterdir())), sep="\n")


if __name__ == "__main__":
    main()
