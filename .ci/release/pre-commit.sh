#!/usr/bin/env sh
# The entry of the pre-commit hooks. It installs the command on the first run, inside pre-commit's clone of this
# repository. pre-commit's own Rust support always compiles, and ignores Cargo.lock.
set -eu
clone=$(dirname "$0")/../..
folder=$clone/target/pre-commit

if [ ! -x "$folder/bin/plangate" ]; then
    sh "$clone/.ci/release/install.sh" "$folder" "$(git config --file "$clone/.git/config" remote.origin.url || true)"
fi
exec "$folder/bin/plangate" "$@"
