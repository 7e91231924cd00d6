//! The prompt that teaches a model this format, and the wording of the feedback.

use crate::diagnostic::Rule;
use crate::plan::Wording;

pub(in crate::readers) const INSTRUCTIONS: [&str; 2] = [RULES, EXAMPLE];

const RULES: &str = "\
# Answer format

Write each change to a file as a SEARCH/REPLACE block. A program applies all of your blocks, or none. You may write prose between them.

A block is the file's path on a line of its own, and under it a code fence that holds:

1. the line `<<<<<<< SEARCH`
2. the lines to change, as the file has them now
3. the line `=======`
4. the lines to put in their place
5. the line `>>>>>>> REPLACE`

## Rules

- Copy the SEARCH lines exactly: whole lines, with their indentation and without line numbers.
- SEARCH must match in one place only, in the file as your earlier blocks left it. Add lines around it until it does.
- To create a file, leave SEARCH empty. To delete lines, leave REPLACE empty.
- Start every marker at the left margin. If a line of the text is itself such a marker, make all three markers of that block longer, as in `<<<<<<<<< SEARCH`.
";

const EXAMPLE: &str = "\
The greeting needs a name, and a test.

src/greet.py
```python
<<<<<<< SEARCH
def greet():
    return \"Hello\"
=======
def greet(name):
    return f\"Hello, {name}\"
>>>>>>> REPLACE
```

tests/test_greet.py
```python
<<<<<<< SEARCH
=======
from greet import greet

assert greet(\"Ada\") == \"Hello, Ada\"
>>>>>>> REPLACE
```
";

pub(in crate::readers) struct Words;

impl Wording for Words {
    fn halves(&self, _: &str) -> [&str; 2] {
        ["SEARCH", "REPLACE"]
    }

    fn hunk(&self) -> &'static str {
        "block"
    }

    fn help(&self, rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::FileExists => {
                "an empty SEARCH only creates a file; to change this one, copy the lines to change into SEARCH"
            }
            Rule::ElidedContent => {
                "write every line of REPLACE out; to leave lines as they are, use two smaller blocks"
            }
            Rule::ShrinkingOverwrite => {
                "keep the text that should stay; to have the file deleted, ask the user"
            }
            Rule::NotATextFile => {
                "only a text file in UTF-8 can be written; choose such a file, or tell the user what to change"
            }
            Rule::LimitExceeded => "write fewer blocks, and leave the rest for a later answer",
            Rule::DeniedAction => "tell the user what to change, and leave this block out",
            _ => return None,
        })
    }
}
