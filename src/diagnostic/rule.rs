//! The rule table: each rule's code, severity, explanation and examples, declared once.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::own_code::{self, OwnCode};
use super::severity::Severity;
use crate::source::text::{quote, suggestion};

/// The context in which a rule's examples are run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// The examples are whole plans.
    Plan,
    /// The examples are actions, and follow a valid header.
    Actions,
    /// As `Actions`, in a workspace whose `a.txt` holds the lines `x`, `y` and `x`.
    Workspace,
    /// As `Actions`, in a workspace whose `a.py` holds this.
    File(&'static str),
    /// As `Actions`, under this line of `[policy]`.
    Policy(&'static str),
    /// As `Actions`, with `require-end`.
    RequiredEnd,
    /// The examples are documents of this format, alone in their workspace at this path.
    Document(&'static str, &'static str),
    /// The examples are answers in this format.
    Answer(&'static str),
    /// The examples are documents for tidy.
    Tidy,
    /// The fault cannot be printed, so the examples describe it.
    Described,
}

/// What the configuration may do with a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Cannot be lowered, because a plan that breaks the rule may not mean what it appears to say.
    NotConfigurable,
    Lowerable,
    /// Lowerable, and also set together with all other hazards.
    Hazard,
}

#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command prints explanations"))]
pub(crate) struct RuleInfo {
    code: &'static str,
    severity: Severity,
    pub(crate) kind: Kind,
    pub(crate) summary: &'static str,
    pub(crate) fix: &'static str,
    pub(crate) setting: Setting,
    pub(crate) bad: &'static str,
    pub(crate) good: &'static str,
}

macro_rules! rules {
    ($(#[doc = $summary:literal] $name:ident $code:literal, $severity:ident, $kind:ident, $setting:expr,
       fix $fix:expr, bad $bad:expr, good $good:expr;)*) => {
        /// A rule that input can break. It displays as its code.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $summary] #[serde(rename = $code)] $name,)*
            /// A code that a user's schema gives to one of its rules.
            #[serde(untagged)]
            Own(#[cfg_attr(test, schemars(with = "String"), ts(type = "(string & {})"))] OwnCode),
        }

        /// The rules in the order of the table.
        enum Row {
            $($name,)*
        }

        impl Rule {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn info(self) -> &'static RuleInfo {
                use Setting::*;
                const TABLE: &[RuleInfo] = &[$(RuleInfo {
                    code: $code,
                    severity: Severity::$severity,
                    kind: Kind::$kind,
                    summary: $summary.trim_ascii(),
                    fix: $fix,
                    setting: $setting,
                    bad: $bad,
                    good: $good,
                }),*];
                match self {
                    $(Self::$name => &TABLE[Row::$name as usize],)*
                    Self::Own(_) => &OWN,
                }
            }
        }
    };
}

const OWN: RuleInfo = RuleInfo {
    code: "",
    severity: Severity::Error,
    kind: Kind::Lowerable,
    summary: "A rule of the project's own schema.",
    fix: NONE,
    setting: Setting::Described,
    bad: "A line that the rule forbids.",
    good: "The same line, changed as the report says.",
};

/// A code that no rule has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule {}{}", quote(.0), suggestion(.0, Rule::codes()))]
pub struct UnknownRule(String);

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(code: &str) -> Result<Self, UnknownRule> {
        Self::from_code(code).ok_or_else(|| UnknownRule(code.to_owned()))
    }
}

impl Rule {
    /// Every rule.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied()
    }

    /// The name in reports and configuration, such as `misnested-fence`.
    pub fn code(self) -> &'static str {
        if let Self::Own(code) = self { code.as_str() } else { self.info().code }
    }

    /// Whether the rule is about a well-formed plan that would still do harm. The caller can [allow](crate::Allow) it.
    pub fn is_hazard(self) -> bool {
        self.info().kind == Kind::Hazard
    }

    pub(crate) fn is_about_a_fence(self) -> bool {
        matches!(self, Self::MisnestedFence | Self::UnclosedFence)
    }

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.code() == code)
    }

    /// The rule for a code in a schema: a built-in rule, or else the schema's own.
    pub(crate) fn declared(code: &str) -> Self {
        Self::from_code(code).unwrap_or_else(|| Self::Own(OwnCode::new(code)))
    }

    /// Rejects a code that is malformed, or that looks like a typo of a built-in code.
    pub(crate) fn check_declared(code: &str) -> Result<(), String> {
        match Self::codes().min_by_key(|known| strsim::osa_distance(known, code)) {
            _ if !own_code::is_valid(code) => Err(own_code::INVALID_CODE_MESSAGE.to_owned()),
            Some(known) if (1..=2).contains(&strsim::osa_distance(known, code)) => {
                Err(format!("this code is nearly one of plangate's; did you mean `{known}`?"))
            }
            _ => Ok(()),
        }
    }

    /// Whether document formats also report warnings under this code, which is otherwise used for errors.
    pub(crate) fn has_warnings(self) -> bool {
        matches!(self, Self::MissingSection | Self::MalformedItem)
    }

    pub(crate) fn codes() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|rule| rule.code())
    }

    pub(crate) fn severity(self) -> Severity {
        self.info().severity
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

const NONE: &str = "None.";
const READ: &str = "### `READ`\n- **Resource:** a.txt\n";
const PLAN: &str = "# Greet\n- **Agent:** Developer\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nHello.\n";
const RUN: &str = "### `EXECUTE`\n```sh\nmake\n```\n";
const CREATE: &str = "### `CREATE`\n- **File Path:** b.txt\n```\nhi\n```\n";
const EDIT: &str =
    "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\ny\n```\n#### `REPLACE:`\n```\nz\n```\n";
const SEARCH_REPLACE: &str = "a.py\n```python\n<<<<<<< SEARCH\nn = 1\n=======\nn = 2\n>>>>>>> REPLACE\n```\n";
const WHOLE_FILE: &str = "a.py\n```python\nn = 2\n```\n";

/// A plan's action that writes `a.py`.
macro_rules! write_code {
    ($($text:literal),*) => {
        concat!("### `CREATE`\n- **File Path:** a.py\n- **Overwrite:** true\n````python\n", $($text,)* "````\n")
    };
}

/// A plan's action that edits `a.py`.
macro_rules! edit_code {
    ($find:literal, $replace:literal) => {
        concat!(
            "### `EDIT`\n- **File Path:** a.py\n#### `FIND:`\n```\n",
            $find,
            "\n```\n#### `REPLACE:`\n```\n",
            $replace,
            "\n```\n"
        )
    };
}

const CODE: &str = write_code!("import os\n", "print(os.sep)\n");

// The summaries have no line breaks, as reports and the manual print them.
rules! {
    /// The input is nothing but white space.
    EmptyPlan "empty-plan", Error, NotConfigurable, Plan, fix NONE, bad "\n", good PLAN;

    /// The title, the metadata, a required section or its content is missing. In a document, a required node is missing.
    MissingSection "missing-section", Error, NotConfigurable, Plan, fix NONE,
    bad "# Greet\n- **Agent:** Developer\n\n## Message\nHello.\n", good PLAN;

    /// The plan has both actions and a Message section. An action inside the Message is also reported, because it would not run.
    ConflictingSections "conflicting-sections", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** a.txt\n\n## Message\nHello.\n",
    good "### `READ`\n- **Resource:** a.txt\n\n### `CHAT_WITH_USER`\nHello.\n";

    /// The plan has content that the format does not allow there: a horizontal rule, prose, HTML, a link definition, an extra block, or text on an opening fence.
    StrayContent "stray-content", Error, NotConfigurable, Actions,
    fix "Removes the content. The fix is safe for a horizontal rule, and unsafe for prose, a model's thinking and leftover tags. A code block, or anything that looks like an action, is never removed.",
    bad "### `READ`\n- **Resource:** a.txt\n\nThen I will edit it.\n",
    good "### `READ`\n- **Resource:** a.txt\n- **Description:** Read it before the edit.\n";

    /// The whole plan is wrapped in a fenced block or a JSON string.
    WrappedPlan "wrapped-plan", Error, NotConfigurable, Plan, fix "Removes the outer fences. The fix is safe if they are the first and the last line, and unsafe otherwise. There is no fix for a JSON string.",
    bad "````markdown\n# Greet\n- **Agent:** Developer\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nHello.\n````\n",
    good PLAN;

    /// A block contains a fence as long as its own, so Markdown ends the block in the wrong place.
    MisnestedFence "misnested-fence", Error, NotConfigurable, Actions,
    fix "Lengthens the outer fence. The fix is safe if the text proves that the inner fences are part of the block's content.",
    bad "### `CREATE`\n- **File Path:** b.md\n```markdown\n```sh\nmake\n```\n```\n",
    good "### `CREATE`\n- **File Path:** b.md\n````markdown\n```sh\nmake\n```\n````\n";

    /// A block's closing fence is missing, is too short, or has other text on its line.
    UnclosedFence "unclosed-fence", Error, NotConfigurable, Actions,
    fix "Closes the block if an action follows it, or removes a model's end token after the closing fence. Both fixes are unsafe. Otherwise there is no fix at the end of the file, because the plan may have been cut off.",
    bad "### `EXECUTE`\n```sh\nmake\n", good RUN;

    /// A block is indented, so Markdown reads it as part of the field list.
    IndentedBlock "indented-block", Error, NotConfigurable, Actions, fix "Removes the indent. The fix is safe if the indent is uniform, and the block cannot belong to the field above it.",
    bad "### `CREATE`\n- **File Path:** b.txt\n  ```\n  hi\n  ```\n", good CREATE;

    /// A heading has the wrong level, letter case or punctuation.
    MalformedHeading "malformed-heading", Error, NotConfigurable, Actions,
    fix "Rewrites the heading. The fix is safe if no word is lost. There is no fix after a message, because the line may be part of that message.",
    bad "### Read:\n- **Resource:** a.txt\n", good READ;

    /// The schema has no action of this name.
    UnknownAction "unknown-action", Error, NotConfigurable, Actions, fix NONE,
    bad "### `REED`\n- **Resource:** a.txt\n", good READ;

    /// An action heading has nothing under it.
    EmptyAction "empty-action", Error, NotConfigurable, Actions, fix NONE,
    bad "### `CREATE`\n### `READ`\n- **Resource:** a.txt\n", good READ;

    /// An action lacks its required block, its message, or one half of a FIND/REPLACE pair.
    MissingBody "missing-body", Error, NotConfigurable, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** b.txt\n", good CREATE;

    /// A block that must have content is empty.
    EmptyBlock "empty-block", Error, NotConfigurable, Actions, fix NONE, bad "### `EXECUTE`\n```sh\n```\n", good RUN;

    /// A required field is missing.
    MissingField "missing-field", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Description:** Read it.\n", good READ;

    /// The action has no field of this name.
    UnknownField "unknown-field", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Resorce:** a.txt\n", good READ;

    /// A field or key is given twice.
    DuplicateField "duplicate-field", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** a.txt\n- **Resource:** b.txt\n", good READ;

    /// A field's value has the wrong form, or a memo does not start with `[+]` or `[-]`.
    InvalidValue "invalid-value", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** a.txt (the notes)\n", good READ;

    /// A link's text is one path, but its target is a different path.
    PathMismatch "path-mismatch", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** [a.txt](/secrets.env)\n", good "### `READ`\n- **Resource:** [a.txt](/a.txt)\n";

    /// A path leads outside the project (directly or through a symbolic link), contains hidden characters, or writes into a version control folder such as `.git`.
    UnsafePath "unsafe-path", Error, NotConfigurable, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** ../a.txt\n", good READ;

    /// In a chat answer, something looks like a change but cannot be parsed. Examples are a marker in the wrong order, a block with no end or with two dividers, and a path above text that has no markers.
    MalformedChange "malformed-change", Error, NotConfigurable, Answer("search-replace"), fix NONE,
    bad "a.py\n```python\nn = 1\n=======\nn = 2\n>>>>>>> REPLACE\n```\n", good SEARCH_REPLACE;

    /// In a chat answer, a block has no path above it. A sentence is never taken for a path.
    MissingPath "missing-path", Error, NotConfigurable, Answer("whole-file"), fix NONE,
    bad "Change a.py to this:\n```python\nn = 2\n```\n", good WHOLE_FILE;

    /// In a chat answer, one file's whole text is given twice.
    DuplicatePath "duplicate-path", Error, NotConfigurable, Answer("whole-file"), fix NONE,
    bad "a.py\n```python\nn = 1\n```\n\na.py\n```python\nn = 2\n```\n", good WHOLE_FILE;

    /// A chat answer has a change in a different format from the one requested. The message names the format that was used.
    WrongFormat "wrong-format", Error, NotConfigurable, Answer("search-replace"), fix NONE,
    bad "```diff\n--- a/a.py\n+++ b/a.py\n@@\n-n = 1\n+n = 2\n```\n", good SEARCH_REPLACE;

    /// The input is not text in UTF-8, or in UTF-16 with a byte-order mark.
    InvalidEncoding "invalid-encoding", Error, NotConfigurable, Described, fix NONE,
    bad "A plan saved as Windows-1252.", good "The same plan saved as UTF-8.";

    /// The input is too large, or would take too much work to check. The message names the limit.
    LimitExceeded "limit-exceeded", Error, NotConfigurable, Described, fix NONE,
    bad "One plan of 20 MiB.", good "Two plans of 10 MiB.";

    /// An optional field that helps a reviewer is missing.
    MissingRecommendedField "missing-recommended-field", Warning, Lowerable, Plan, fix NONE, bad PLAN,
    good "# Greet\n- **Status:** Green\n- **Plan Type:** Reply\n- **Agent:** Developer\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nHello.\n";

    /// FIND and REPLACE are the same.
    NoOpEdit "no-op-edit", Warning, Lowerable, Actions, fix NONE,
    bad "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\ny\n```\n#### `REPLACE:`\n```\ny\n```\n", good EDIT;

    /// A placeholder such as "rest of code unchanged" replaces real content, and would be written to the file literally.
    ElidedContent "elided-content", Error, Hazard, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** b.txt\n```\n# ... rest of code unchanged ...\n```\n", good CREATE;

    /// The file to create already exists, on disk or from an earlier action, and Overwrite is not true.
    FileExists "file-exists", Error, Lowerable, Workspace, fix NONE,
    bad "### `CREATE`\n- **File Path:** a.txt\n```\nhi\n```\n",
    good "### `CREATE`\n- **File Path:** a.txt\n- **Overwrite:** true\n```\nhi\n```\n";

    /// A path does not exist. If an earlier command may have created it, this is a warning.
    FileNotFound "file-not-found", Error, Lowerable, Workspace, fix NONE,
    bad "### `READ`\n- **Resource:** docs/a.txt\n", good READ;

    /// The path is a folder, a device or a pipe, or has a file as its parent folder. Also reported if a file to edit is not UTF-8 text.
    NotATextFile "not-a-text-file", Error, Lowerable, Workspace, fix NONE,
    bad "### `CREATE`\n- **File Path:** a.txt/b.txt\n```\nhi\n```\n", good CREATE;

    /// The operating system refused to read a path in the workspace.
    UnreadableFile "unreadable-file", Error, Lowerable, Described, fix NONE,
    bad "An edit of a file without read permission.", good "The same edit once the file can be read.";

    /// FIND or SEARCH does not occur in the file. Matching is exact.
    FindNotFound "find-not-found", Error, Lowerable, Workspace,
    fix "Adds the missing indent, in the format `search-replace` only. The fix is safe if every line of the block lacks the same indent, and SEARCH then matches in exactly one place.",
    bad "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\nY\n```\n#### `REPLACE:`\n```\nz\n```\n", good EDIT;

    /// FIND or SEARCH occurs more than once, and Match All is not true.
    FindAmbiguous "find-ambiguous", Error, Lowerable, Workspace, fix NONE,
    bad "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\nx\n```\n#### `REPLACE:`\n```\nz\n```\n", good EDIT;

    /// A file to overwrite, move or delete has changed since the model saw it.
    StaleFile "stale-file", Error, NotConfigurable, Described, fix NONE,
    bad "An overwrite of a file to which the user added a line after the model read it.",
    good "The same overwrite, written after the model has read the file again.";

    /// The digest of the changes differs from the digest that the caller expects, so these are not the changes that were approved.
    UnexpectedChanges "unexpected-changes", Error, NotConfigurable, Described, fix NONE,
    bad "`apply --expect` with the digest of a preview from before a file changed.",
    good "`apply --expect` with the digest of a new preview.";

    /// An earlier apply was interrupted. The plan is checked against the files as they were before it.
    InterruptedApply "interrupted-apply", Warning, Lowerable, Described, fix NONE,
    bad "A preview in a workspace where an apply was killed.", good "The same preview after `plangate undo`.";

    /// The request is invalid: its configuration cannot be read, or its options do not fit the plan.
    InvalidRequest "invalid-request", Error, NotConfigurable, Described, fix NONE,
    bad "A resume from action 7 of a plan that has 3.", good "A resume from the action that `next` gave.";

    /// The policy denies this action.
    DeniedAction "denied-action", Error, Lowerable, Policy("deny-actions = [\"EXECUTE\"]"), fix NONE,
    bad RUN, good READ;

    /// The policy protects this path from being written or deleted.
    ProtectedPath "protected-path", Error, Lowerable, Policy("protect = [\"*.lock\"]"), fix NONE,
    bad "### `CREATE`\n- **File Path:** Cargo.lock\n```\nhi\n```\n", good CREATE;

    /// The policy denies reading this path, or moving it to where it could be read.
    DeniedRead "denied-read", Error, Lowerable, Policy("deny-reads = [\"customers/\"]"), fix NONE,
    bad "### `READ`\n- **Resource:** customers/list.csv\n", good READ;

    /// A command matches a pattern in `deny-commands`, or matches no pattern in `allow-commands`. This helps review; it is not a sandbox.
    DeniedCommand "denied-command", Error, Lowerable, Policy("deny-commands = ['\\bsudo\\b']"), fix NONE,
    bad "### `EXECUTE`\n```sh\nsudo make\n```\n", good RUN;

    /// The plan has more actions than the policy allows.
    TooManyActions "too-many-actions", Error, Lowerable, Policy("max-actions = 1"), fix NONE,
    bad "### `READ`\n- **Resource:** a.txt\n\n### `READ`\n- **Resource:** b.txt\n", good READ;

    /// In a document being tidied, a code block contains a fence as long as its own.
    InnerFence "inner-fence", Error, NotConfigurable, Tidy, fix "Lengthens the outer fence. The fix is unsafe.",
    bad "```python\n'''\n```sh\nmake\n```\n'''\n```\n", good "````python\n'''\n```sh\nmake\n```\n'''\n````\n";

    /// `tidy --check` found something that `tidy` would change. Human-readable reports list the file instead of this code.
    Untidy "untidy", Error, NotConfigurable, Described, fix "Run `plangate tidy`. The fix is safe.",
    bad "Two lines in a row that open with an emoji.", good "The same lines as list items.";

    /// The answer may be incomplete: its stop reason does not mean "finished", it ends within a path to delete or move, or the required end line is missing.
    CutOff "cut-off", Error, NotConfigurable, RequiredEnd, fix NONE,
    bad READ, good "### `READ`\n- **Resource:** a.txt\n\n<!-- end of plan -->\n";

    /// A merge conflict marker, a marker of another edit format, or a diff would be written into the file as text.
    EditMarkers "edit-markers", Error, Hazard, Actions, fix NONE,
    bad edit_code!("n = 1", "n = 2\n>>>>>>> REPLACE"),
    good edit_code!("n = 1", "n = 2");

    /// Line numbers copied from a listing would be written into the file.
    NumberedLines "numbered-lines", Error, Hazard, Actions, fix NONE,
    bad write_code!("1 | import os\n", "2 | print(os.sep)\n"),
    good CODE;

    /// Line breaks, characters or inner fences are still escaped, and would be written that way.
    EscapedContent "escaped-content", Error, Hazard, Actions, fix NONE,
    bad write_code!("import os\\nprint(os.sep)\\n\n"),
    good CODE;

    /// A model's special token, a tool call's closing tag or a citation mark would be written or run.
    LeakedToken "leaked-token", Error, Hazard, Actions, fix NONE,
    bad write_code!("import os\n", "print(os.sep)<|im_end|>\n"),
    good CODE;

    /// A Markdown fence is in source code, outside strings and comments, or a file's content is wrapped in a second pair of fences.
    FenceInCode "fence-in-code", Error, Hazard, Actions, fix NONE,
    bad write_code!("```python\n", "import os\n", "```\n"),
    good CODE;

    /// An action is inside source code, outside its strings, so the action would be written to the file instead of carried out.
    QuotedAction "quoted-action", Error, Hazard, Actions, fix NONE,
    bad write_code!("import os\n\n", "### `READ`\n", "- **Resource:** b.py\n"),
    good concat!(write_code!("import os\n"), "\n### `READ`\n- **Resource:** b.py\n");

    /// The file's own name would become its first line.
    LabelInContent "label-in-content", Error, Hazard, Actions, fix NONE,
    bad write_code!("a.py\n", "import os\n"),
    good CODE;

    /// A block contains the file's content twice, or a change repeats the lines next to it.
    RepeatedContent "repeated-content", Error, Hazard, Actions, fix NONE,
    bad write_code!("import os\nsep = os.sep\nprint(sep)\n", "import os\nsep = os.sep\nprint(sep)\n"),
    good CODE;

    /// The plan makes the same change twice, or runs the same command twice in a row.
    RepeatedAction "repeated-action", Error, Hazard, Actions, fix NONE,
    bad concat!(edit_code!("import os", "import os, re"), edit_code!("import os", "import os, re")),
    good edit_code!("import os", "import os, re");

    /// An overwrite would replace a real value with a mask or a placeholder, or with a mistyped copy of a long key.
    MaskedValue "masked-value", Error, Hazard, File("port = 80\ntoken = \"made-up\"\n"), fix NONE,
    bad write_code!("port = 81\n", "token = \"[REDACTED]\"\n"),
    good edit_code!("port = 80", "port = 81");

    /// U+FFFD, a question mark or mojibake would replace a real character.
    LossyText "lossy-text", Error, Hazard, File("name = \"café\"\nn = 1\n"), fix NONE,
    bad write_code!("name = \"caf\u{fffd}\"\n", "n = 2\n"),
    good edit_code!("n = 1", "n = 2");

    /// A file would be emptied, or an overwrite would remove more than half of the file and at least ten lines or 500 bytes.
    ShrinkingOverwrite "shrinking-overwrite", Error, Hazard, File("a = 1\nb = 2\nc = 3\nd = 4\ne = 5\nf = 6\ng = 7\nh = 8\ni = 9\nj = 10\nk = 11\n"), fix NONE,
    bad write_code!("c = 30\n"),
    good edit_code!("c = 3", "c = 30");

    /// A file would have a syntax error after the plan's last change to it. This applies to new files, and to files that parsed before the plan.
    BrokenSyntax "broken-syntax", Error, Hazard, File("def pay():\n    check()\n    charge()\n"), fix NONE,
    bad edit_code!("    check()", "    try:\n        check()"),
    good edit_code!("    check()", "    try:\n        check()\n    finally:\n        log()");

    /// A file's syntax was not checked, because the file is too large or too deeply nested. It is still checked for the other hazards.
    UncheckedSyntax "unchecked-syntax", Warning, Lowerable, Described, fix NONE,
    bad "An edit of a JavaScript bundle of 3 MiB.", good "The same edit in the bundle's source file.";

    /// An overwrite would drop a top-level function or class that the answer neither renames, moves nor mentions.
    LostDefinition "lost-definition", Error, Hazard, File("def pay():\n    charge()\n\ndef refund():\n    credit()\n"), fix NONE,
    bad write_code!("def pay():\n", "    check()\n", "    charge()\n"),
    good edit_code!("    charge()", "    check()\n    charge()");

    /// A change would define a top-level name, or a key in JSON or YAML, a second time. Only one of the two definitions would take effect.
    DuplicateDefinition "duplicate-definition", Error, Hazard, File("import os\n\ndef fee():\n    return 2\n"), fix NONE,
    bad edit_code!("import os", "import os\n\ndef fee():\n    return 1"),
    good edit_code!("    return 2", "    return 1");

    /// Text would overwrite a file that is not UTF-8, or would be written to a file with the extension of a binary format.
    ChangedEncoding "changed-encoding", Error, Hazard, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** prices.xlsx\n```\nchair,40\n```\n",
    good "### `CREATE`\n- **File Path:** prices.csv\n```\nchair,40\n```\n";

    /// FIND matches only part of a word, or only part of a line so that the change would break the rest of that line.
    PartialMatch "partial-match", Error, Hazard, File("max_retries = 30\n"), fix NONE,
    bad edit_code!("retries = 3", "retries = 5"),
    good edit_code!("max_retries = 30", "max_retries = 5");

    /// A path is an absolute path on some machine, or repeats the root's path. Its folders would be created again inside the root.
    AbsolutePath "absolute-path", Error, Hazard, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** /home/dev/shop/b.txt\n```\nhi\n```\n",
    good CREATE;

    /// The last Markdown block ends with a line that introduces more text, such as "Install it:", and nothing confirms that the answer is complete.
    MayBeCutOff "may-be-cut-off", Error, Hazard, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** b.md\n```markdown\nInstall it:\n```\n",
    good "### `CREATE`\n- **File Path:** b.md\n````markdown\nInstall it:\n```sh\nmake\n```\n````\n";

    /// The rendered plan hides something from a reviewer: text in an unclosed tag or a comment, a link's real target, or an invisible character in a command. In a document, this error means that the format's own tool would read something different from what a person sees.
    HiddenContent "hidden-content", Error, Hazard, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** [README](/.github/workflows/ci.yml)\n```\nhi\n```\n",
    good CREATE;

    /// A file that holds secrets would be read, moved to an ordinary name, or no longer ignored by git.
    SecretFile "secret-file", Error, Hazard, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** .env\n", good "### `READ`\n- **Resource:** .env.example\n";

    /// The plan would change a file that controls the agent or runs automatically: plangate's own settings, a coding agent's settings or hooks, or an active git hook.
    ControlFile "control-file", Error, Hazard, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** .mcp.json\n```json\n{}\n```\n", good CREATE;

    /// An earlier apply already made this change, and the files have not changed since.
    AlreadyApplied "already-applied", Error, Hazard, Described, fix NONE,
    bad "A plan that appends a line, applied a second time.", good "The same plan, resumed after that action.";

    /// In a document, a list item is malformed or a tag is never closed, so the format's own tool would drop or misread it.
    MalformedItem "malformed-item", Error, NotConfigurable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "- [] T001 Add the form\n",
    good "- [ ] T001 Add the form\n";

    /// In a document, two nodes have the same id. A format may make this a warning for some kinds of node.
    DuplicateId "duplicate-id", Error, Lowerable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "- [ ] T001 Add the form\n- [ ] T001 Test it\n",
    good "- [ ] T001 Add the form\n- [ ] T002 Test it\n";

    /// In a document, a reference names an id that does not exist in this file, or in the neighbouring file that should define it.
    UnknownReference "unknown-reference", Error, Lowerable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "- [ ] T001 Add the form\n- [ ] T002 Test it (depends on T007)\n",
    good "- [ ] T001 Add the form\n- [ ] T002 Test it (depends on T001)\n";

    /// A document still has placeholder text from its template. In a title or a name, this is an error.
    Placeholder "placeholder", Warning, Lowerable, Document("speckit", "specs/001-gifts/spec.md"), fix NONE,
    bad "# Feature Specification: [FEATURE NAME]\n",
    good "# Feature Specification: Gift cards\n";

    /// `openspec archive` would refuse this change. A removal that would do nothing is a warning.
    WillNotApply "will-not-apply", Error, Lowerable, Document("openspec", "openspec/changes/gifts/specs/wrap/spec.md"), fix NONE,
    bad "## MODIFIED Requirements\n\n### Requirement: Wrapping\nThe shop SHALL wrap gifts.\n\n#### Scenario: A gift\n- **WHEN** asked\n- **THEN** it wraps\n",
    good "## ADDED Requirements\n\n### Requirement: Wrapping\nThe shop SHALL wrap gifts.\n\n#### Scenario: A gift\n- **WHEN** asked\n- **THEN** it wraps\n";

    /// Tasks or plans that may run in parallel write the same file, or one depends on the other. Also reported if two open OpenSpec changes touch the same requirement.
    ParallelConflict "parallel-conflict", Warning, Lowerable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "- [ ] T001 [P] Add the form in src/shop.py\n- [ ] T002 [P] Add the mail in src/shop.py\n",
    good "- [ ] T001 [P] Add the form in src/form.py\n- [ ] T002 [P] Add the mail in src/mail.py\n";

    /// In a document, the dependencies form a cycle, so none of the tasks or plans in the cycle can start.
    DependencyCycle "dependency-cycle", Error, Lowerable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "- [ ] T001 Add the form (depends on T002)\n- [ ] T002 Test it (depends on T001)\n",
    good "- [ ] T001 Add the form\n- [ ] T002 Test it (depends on T001)\n";

    /// A task list cites requirements, but no task cites this requirement.
    UncoveredRequirement "uncovered-requirement", Warning, Lowerable, Described, fix NONE,
    bad "Requirements 1 and 2, and tasks that cite only 1.1.", good "The same tasks, and one that cites 2.1.";

    /// A task or a document is marked as done while a required part of it is open, or two files give a document different statuses.
    InconsistentStatus "inconsistent-status", Warning, Lowerable, Document("kiro", ".kiro/specs/gifts/tasks.md"), fix NONE,
    bad "- [x] 1. Sell cards\n  - [ ] 1.1 Add the form\n",
    good "- [x] 1. Sell cards\n  - [x] 1.1 Add the form\n";

    /// A ticked task was meant to create a file, but the file does not exist. Each task list gets at most one such warning.
    DoneButMissing "done-but-missing", Warning, Lowerable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "- [x] T001 Create src/form.py\n",
    good "- [ ] T001 Create src/form.py\n";

    /// In a document, a task's number does not match the number of the group that contains it.
    MisplacedId "misplaced-id", Warning, Lowerable, Document("openspec", "openspec/changes/gifts/tasks.md"), fix NONE,
    bad "## 2. Mail\n- [ ] 1.2 Send the card\n",
    good "## 2. Mail\n- [ ] 2.1 Send the card\n";

    /// In a document, a `plangate-ignore` comment does not suppress any fault.
    UnusedIgnore "unused-ignore", Warning, Lowerable, Document("speckit", "specs/001-gifts/tasks.md"), fix NONE,
    bad "<!-- plangate-ignore duplicate-id -->\n- [ ] T001 Add the form\n",
    good "- [ ] T001 Add the form\n";
}
