//! The prompt that teaches a model this format, and the wording of the feedback.

use crate::diagnostic::Rule;
use crate::plan::Wording;
use crate::readers::patch;

pub(in crate::readers) const INSTRUCTIONS: [&str; 2] = [RULES, EXAMPLE];

const RULES: &str = "\
# Answer format

Write your changes as a unified diff, in a code fence marked `diff`. A program applies the whole diff, or none of it. You may write prose around the fence.

Each file starts with the lines `--- a/PATH` and `+++ b/PATH`. Each hunk starts with the line `@@ ... @@`, which needs no numbers. Each line of a hunk starts with a space if it stays, with `-` if it is removed, and with `+` if it is added.

## Rules

- Copy the lines that stay and the lines that are removed exactly, with their indentation.
- Write a file's hunks in the order of the file, each with about three lines that stay before and after the change.
- A hunk must fit in one place only. Add lines around it until it does.
- To create a file, write `--- /dev/null`. To delete one, write `+++ /dev/null` and no hunk.
- To rename a file, start it with the three lines `diff --git a/OLD b/NEW`, `rename from OLD` and `rename to NEW`.
";

const EXAMPLE: &str = "\
The greeting needs a name, and a test.

```diff
--- a/src/greet.py
+++ b/src/greet.py
@@ ... @@
-def greet():
-    return \"Hello\"
+def greet(name):
+    return f\"Hello, {name}\"
--- /dev/null
+++ b/tests/test_greet.py
@@ ... @@
+from greet import greet
+
+assert greet(\"Ada\") == \"Hello, Ada\"
```
";

pub(in crate::readers) struct Words;

impl Wording for Words {
    fn halves(&self, _: &str) -> [&str; 2] {
        patch::BLOCK_NAMES
    }

    fn hunk(&self) -> &'static str {
        "hunk"
    }

    fn help(&self, rule: Rule) -> Option<&'static str> {
        match rule {
            Rule::FileExists => {
                Some("choose another path; to change this file, write hunks that have its old lines")
            }
            Rule::ShrinkingOverwrite => {
                Some("keep the text that should stay; to delete the file, write +++ /dev/null")
            }
            _ => patch::help(rule),
        }
    }
}
