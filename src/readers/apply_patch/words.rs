//! The prompt that teaches a model this format, and the wording of the feedback.

use crate::diagnostic::Rule;
use crate::plan::Wording;
use crate::readers::patch;

pub(in crate::readers) const INSTRUCTIONS: [&str; 2] = [RULES, EXAMPLE];

const RULES: &str = "\
# Answer format

Write all of your changes as one patch, from the line `*** Begin Patch` to the line `*** End Patch`. A program applies the whole patch, or none of it. You may write prose before it.

Each file starts with one of these lines:

- `*** Add File: PATH`, followed by every line of the file with `+` in front
- `*** Delete File: PATH`
- `*** Update File: PATH`, followed by `*** Move to: PATH` if the file is renamed, and by its chunks

A chunk starts with the line `@@`. Each of its lines starts with a space if it stays, with `-` if it is removed, and with `+` if it is added.

## Rules

- Copy the lines that stay and the lines that are removed exactly, with their indentation.
- Write a file's chunks in the order of the file, each with about three lines that stay before and after the change.
- A chunk must fit in one place only. If it does not, add more lines, or copy a whole line that comes before it after the `@@`.
- To add lines at the end of a file, end the chunk with the line `*** End of File`.
";

const EXAMPLE: &str = "\
The greeting needs a name, and a test.

*** Begin Patch
*** Update File: src/greet.py
@@
-def greet():
-    return \"Hello\"
+def greet(name):
+    return f\"Hello, {name}\"
*** Add File: tests/test_greet.py
+from greet import greet
+
+assert greet(\"Ada\") == \"Hello, Ada\"
*** End Patch
";

pub(in crate::readers) struct Words;

impl Wording for Words {
    fn halves(&self, _: &str) -> [&str; 2] {
        patch::BLOCK_NAMES
    }

    fn hunk(&self) -> &'static str {
        "chunk"
    }

    fn help(&self, rule: Rule) -> Option<&'static str> {
        match rule {
            Rule::ShrinkingOverwrite => Some(
                "to change part of a file, use *** Update File; to remove all of it, use *** Delete File",
            ),
            _ => patch::help(rule),
        }
    }
}
