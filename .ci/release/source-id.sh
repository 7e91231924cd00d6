#!/usr/bin/env sh
# Prints a hash of the files that the command is built from. A release holds it too, so a checkout can tell whether
# that release was built from the same source, whichever tag, branch or commit named the checkout.
set -eu
cd "$(dirname "$0")/../.."
# In a git hook these variables name the user's repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

find Cargo.toml Cargo.lock src -type f \( -name '*.rs' -o -name '*.toml' -o -name '*.lock' \) |
    LC_ALL=C sort |
    xargs git hash-object --no-filters -- |
    git hash-object --stdin
