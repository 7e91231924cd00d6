//! The prompt that teaches a model this format, and the wording of the feedback.

use crate::diagnostic::Rule;
use crate::plan::Wording;

pub(in crate::readers) const INSTRUCTIONS: [&str; 2] = [RULES, EXAMPLE];

const RULES: &str = "\
# Answer format

To create or change a file, write its path on a line of its own, and under it a fenced block with the file's whole text. A program writes all of your files, or none. You may write prose between them.

## Rules

- The block replaces the file, so include every line that should stay. Give each file once.
- A block's fence must be longer than every fence inside it: if the file has a line of three backticks, open and close the block with four.
- Start every fence at the left margin, and leave a blank line after each block.
- Every block needs a path, except for commands in a block that is marked `sh`. Those are not run.
";

const EXAMPLE: &str = "\
The greeting needs a name, and a page about it.

src/greet.py
```python
def greet(name):
    return f\"Hello, {name}\"
```

docs/greet.md
````markdown
Try it:

```sh
python -m greet Ada
```
````
";

pub(in crate::readers) struct Words;

impl Wording for Words {
    /// The format has no hunks, so no message uses these names.
    fn halves(&self, _: &str) -> [&str; 2] {
        ["the old text", "the new text"]
    }

    fn hunk(&self) -> &'static str {
        "block"
    }

    fn help(&self, rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::ElidedContent | Rule::ShrinkingOverwrite => {
                "the block replaces the file, so write every line that should stay"
            }
            Rule::MaskedValue => {
                "copy the real value exactly; if you cannot see it, leave this file out and tell the user"
            }
            Rule::LossyText => {
                "write the real character; if you cannot see it, leave this file out and tell the user"
            }
            Rule::StaleFile => "ask the user for the file's current text, and keep what has been added to it",
            Rule::NotATextFile => {
                "only a text file in UTF-8 can be written; choose such a file, or tell the user what to change"
            }
            Rule::LimitExceeded => "write fewer files, and leave the rest for a later answer",
            Rule::DeniedAction => "tell the user what to change, and leave this file out",
            _ => return None,
        })
    }
}
