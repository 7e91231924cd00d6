#!/usr/bin/env sh
# Usage: install.sh FOLDER REPOSITORY_URL
#
# Puts the command of this checkout into FOLDER/bin, for the GitHub Action and the pre-commit hooks. It downloads the
# command if the repository has a release of the same source for this platform, and builds it otherwise.
set -eu
mkdir -p "$1/bin"
folder=$(cd "$1" && pwd)
# In the caller's folder, the caller's rust-toolchain.toml would choose the compiler.
cd "$(dirname "$0")/../.."

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
repository=$(printf '%s\n' "$2" | sed -E 's#^(ssh://)?git@([^:/]+)[:/]#https://\2/#; s#(\.git)?/?$##')
scratch=$(mktemp -d "$folder/download.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "plangate: $1" >&2
    exit 2
}

build_from_source() {
    command -v cargo > /dev/null || fail "$1, and a build from source needs Rust: cargo is not on the PATH"
    echo "plangate: $1, so it is built from source. That takes some minutes, once." >&2
    cargo install --quiet --locked --path . --root "$folder" --target-dir "$scratch" || fail "the build has failed"
    exit 0
}

download() {
    case $repository in
        *://*) curl --silent --fail --location --connect-timeout 20 --max-time 300 --retry 2 \
            --output "$scratch/$1" "$repository/releases/download/v$version/$1" ;;
        *) false ;;
    esac
}

platform="$(uname -s) on $(uname -m)"
case $platform in
    *" x86_64") cpu=x86_64 ;;
    *" aarch64" | *" arm64") cpu=aarch64 ;;
    *) build_from_source "there is no prebuilt command for $platform" ;;
esac
kind=tar.gz program=plangate
case $platform in
    Linux*) if getconf GNU_LIBC_VERSION > /dev/null 2>&1; then system=unknown-linux-gnu; else system=unknown-linux-musl; fi ;;
    Darwin*) system=apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) system=pc-windows-msvc kind=zip program=plangate.exe ;;
    *) build_from_source "there is no prebuilt command for $platform" ;;
esac
name=plangate-$version-$cpu-$system

download source-id.txt || build_from_source "no release v$version could be downloaded"
[ "$(cat "$scratch/source-id.txt")" = "$(sh .ci/release/source-id.sh)" ] ||
    build_from_source "this revision differs from the release v$version"
{ download "$name.$kind" && download "$name.$kind.sha256"; } ||
    build_from_source "$name.$kind could not be downloaded"

cd "$scratch"
if command -v sha256sum > /dev/null; then found=$(sha256sum "$name.$kind"); else found=$(shasum -a 256 "$name.$kind"); fi
[ "${found%% *}" = "$(cut -d ' ' -f 1 "$name.$kind.sha256")" ] || fail "$name.$kind does not match its checksum"
if [ "$kind" = zip ]; then unzip -q "$name.$kind"; else tar -xzf "$name.$kind"; fi
mv "$name/$program" "$folder/bin/"
