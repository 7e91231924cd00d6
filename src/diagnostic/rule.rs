//! The rule table: each rule's code, severity, explanation and examples, declared once.

use std::fmt;

use serde::Serialize;

use super::Severity;

/// What a rule's examples need around them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// The examples are whole plans.
    Plan,
    /// The examples follow a sound header.
    Actions,
    /// As `Actions`, in a workspace whose `a.txt` holds the lines `x`, `y` and `x`.
    Workspace,
    /// As `Actions`, under this line of `[policy]`.
    Policy(&'static str),
    /// As `Actions`, with `require-end`.
    RequiredEnd,
    /// The examples are documents for tidy.
    Tidy,
    /// The fault cannot be printed, so the examples describe it.
    Described,
}

#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command prints explanations"))]
pub(crate) struct Entry {
    code: &'static str,
    severity: Severity,
    /// Whether a plan that breaks the rule can still be trusted to mean what it says.
    pub(crate) lowerable: bool,
    pub(crate) summary: &'static str,
    pub(crate) fix: &'static str,
    pub(crate) setting: Setting,
    pub(crate) bad: &'static str,
    pub(crate) good: &'static str,
}

macro_rules! rules {
    ($(#[doc = $summary:literal] $name:ident $code:literal, $severity:ident, $lowerable:ident, $setting:expr,
       fix $fix:expr, bad $bad:expr, good $good:expr;)*) => {
        /// A rule that input can break. It displays as its code.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $summary] #[serde(rename = $code)] $name,)*
        }

        impl Rule {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn entry(self) -> &'static Entry {
                use Setting::*;
                const ENTRIES: &[Entry] = &[$(Entry {
                    code: $code,
                    severity: Severity::$severity,
                    lowerable: $lowerable,
                    summary: $summary.trim_ascii(),
                    fix: $fix,
                    setting: $setting,
                    bad: $bad,
                    good: $good,
                }),*];
                &ENTRIES[self as usize]
            }
        }
    };
}

impl Rule {
    /// The name in reports and configuration, such as `misnested-fence`.
    pub fn code(self) -> &'static str {
        self.entry().code
    }

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.code() == code)
    }

    pub(crate) fn codes() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|rule| rule.code())
    }

    pub(crate) fn severity(self) -> Severity {
        self.entry().severity
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

const FIXED: bool = false;
const LOWERABLE: bool = true;
const NONE: &str = "None.";
const READ: &str = "### `READ`\n- **Resource:** a.txt\n";
const PLAN: &str = "# Greet\n- **Agent:** Developer\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nHello.\n";
const RUN: &str = "### `EXECUTE`\n```sh\nmake\n```\n";
const CREATE: &str = "### `CREATE`\n- **File Path:** b.txt\n```\nhi\n```\n";
const EDIT: &str =
    "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\ny\n```\n#### `REPLACE:`\n```\nz\n```\n";

// The summaries have no line breaks, as reports and the manual print them.
rules! {
    /// The input is nothing but white space.
    EmptyPlan "empty-plan", Error, FIXED, Plan, fix NONE, bad "\n", good PLAN;

    /// The title, the metadata, a required section or its content is absent.
    MissingSection "missing-section", Error, FIXED, Plan, fix NONE,
    bad "# Greet\n- **Agent:** Developer\n\n## Message\nHello.\n", good PLAN;

    /// The plan has both actions and a Message section. An action heading inside the Message is a warning, as it will not run.
    ConflictingSections "conflicting-sections", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** a.txt\n\n## Message\nHello.\n",
    good "### `READ`\n- **Resource:** a.txt\n\n### `CHAT_WITH_USER`\nHello.\n";

    /// The format has no place for this rule, prose, HTML, link definition, extra block or text on an opening fence.
    StrayContent "stray-content", Error, FIXED, Actions,
    fix "Safe for a rule. Unsafe for prose, thinking and leftover tags. Never for a code block or anything like an action.",
    bad "### `READ`\n- **Resource:** a.txt\n\nThen I will edit it.\n",
    good "### `READ`\n- **Resource:** a.txt\n- **Description:** Read it before the edit.\n";

    /// The whole plan sits in one fenced block, or in a JSON string.
    WrappedPlan "wrapped-plan", Error, FIXED, Plan, fix "Safe if the two fences are the first and the last line, else unsafe. None for JSON.",
    bad "````markdown\n# Greet\n- **Agent:** Developer\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nHello.\n````\n",
    good PLAN;

    /// A block holds a fence as long as its own, so Markdown ends it in the wrong place.
    MisnestedFence "misnested-fence", Error, FIXED, Actions,
    fix "Safe with a witness that the inner fences are the block's text: the outer fence is lengthened.",
    bad "### `CREATE`\n- **File Path:** b.md\n```markdown\n```sh\nmake\n```\n```\n",
    good "### `CREATE`\n- **File Path:** b.md\n````markdown\n```sh\nmake\n```\n````\n";

    /// A block's closing fence is missing, too short, or has text glued to it.
    UnclosedFence "unclosed-fence", Error, FIXED, Actions,
    fix "Unsafe if an action follows, or if only a model's end token follows the closer. Else never at the end of the file, where the plan may have been cut off.",
    bad "### `EXECUTE`\n```sh\nmake\n", good RUN;

    /// A block is indented into the field list.
    IndentedBlock "indented-block", Error, FIXED, Actions, fix "Safe if the indent is uniform, and the block cannot belong to the field above it.",
    bad "### `CREATE`\n- **File Path:** b.txt\n  ```\n  hi\n  ```\n", good CREATE;

    /// A heading has the wrong level, letter case or marks.
    MalformedHeading "malformed-heading", Error, FIXED, Actions,
    fix "Safe if no word is lost. Never after a message, which the line may be part of.",
    bad "### Read:\n- **Resource:** a.txt\n", good READ;

    /// The schema has no action of this name.
    UnknownAction "unknown-action", Error, FIXED, Actions, fix NONE,
    bad "### `REED`\n- **Resource:** a.txt\n", good READ;

    /// An action heading has nothing under it.
    EmptyAction "empty-action", Error, FIXED, Actions, fix NONE,
    bad "### `CREATE`\n### `READ`\n- **Resource:** a.txt\n", good READ;

    /// A required block, half of a pair or message is absent.
    MissingBody "missing-body", Error, FIXED, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** b.txt\n", good CREATE;

    /// A block that needs text has none.
    EmptyBlock "empty-block", Error, FIXED, Actions, fix NONE, bad "### `EXECUTE`\n```sh\n```\n", good RUN;

    /// A required field is absent.
    MissingField "missing-field", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Description:** Read it.\n", good READ;

    /// The action has no field of this name.
    UnknownField "unknown-field", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Resorce:** a.txt\n", good READ;

    /// A field or key is given twice.
    DuplicateField "duplicate-field", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** a.txt\n- **Resource:** b.txt\n", good READ;

    /// A value does not have its field's form, or a memo is not marked.
    InvalidValue "invalid-value", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** a.txt (the notes)\n", good READ;

    /// A link shows one path and leads to another.
    PathMismatch "path-mismatch", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** [a.txt](/secrets.env)\n", good "### `READ`\n- **Resource:** [a.txt](/a.txt)\n";

    /// A path leaves the project, by its text or through a symbolic link, hides characters, or writes under `.git`.
    UnsafePath "unsafe-path", Error, FIXED, Actions, fix NONE,
    bad "### `READ`\n- **Resource:** ../a.txt\n", good READ;

    /// The input is not text in UTF-8, or in UTF-16 with a byte-order mark.
    InvalidEncoding "invalid-encoding", Error, FIXED, Described, fix NONE,
    bad "A plan saved as Windows-1252.", good "The same plan saved as UTF-8.";

    /// The input, or the work that it asks for, is past a limit that the message names.
    LimitExceeded "limit-exceeded", Error, FIXED, Described, fix NONE,
    bad "One plan of 20 MiB.", good "Two plans of 10 MiB.";

    /// A field that helps a reviewer is absent.
    MissingRecommendedField "missing-recommended-field", Warning, LOWERABLE, Plan, fix NONE, bad PLAN,
    good "# Greet\n- **Status:** Green\n- **Plan Type:** Reply\n- **Agent:** Developer\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nHello.\n";

    /// FIND and REPLACE are the same.
    NoOpEdit "no-op-edit", Warning, LOWERABLE, Actions, fix NONE,
    bad "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\ny\n```\n#### `REPLACE:`\n```\ny\n```\n", good EDIT;

    /// A comment stands in for code that was left out, and would be written to the file as it is.
    ElidedContent "elided-content", Warning, LOWERABLE, Actions, fix NONE,
    bad "### `CREATE`\n- **File Path:** b.txt\n```\n# ... rest of code unchanged ...\n```\n", good CREATE;

    /// The path to create exists, on disk or earlier in the plan, and Overwrite is not true.
    FileExists "file-exists", Error, LOWERABLE, Workspace, fix NONE,
    bad "### `CREATE`\n- **File Path:** a.txt\n```\nhi\n```\n",
    good "### `CREATE`\n- **File Path:** a.txt\n- **Overwrite:** true\n```\nhi\n```\n";

    /// A path names nothing. After a command, which may have made it, this is a warning.
    FileNotFound "file-not-found", Error, LOWERABLE, Workspace, fix NONE,
    bad "### `READ`\n- **Resource:** docs/a.txt\n", good READ;

    /// The path is a folder, device or pipe, lies below a file, or names a file to edit that is not UTF-8 text.
    NotATextFile "not-a-text-file", Error, LOWERABLE, Workspace, fix NONE,
    bad "### `CREATE`\n- **File Path:** a.txt/b.txt\n```\nhi\n```\n", good CREATE;

    /// The system refused to show a path in the workspace.
    UnreadableFile "unreadable-file", Error, LOWERABLE, Described, fix NONE,
    bad "An edit of a file without read permission.", good "The same edit once the file can be read.";

    /// FIND does not occur in the file. Matching is exact.
    FindNotFound "find-not-found", Error, LOWERABLE, Workspace, fix NONE,
    bad "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\nY\n```\n#### `REPLACE:`\n```\nz\n```\n", good EDIT;

    /// FIND occurs more than once, and Match All is not true.
    FindAmbiguous "find-ambiguous", Error, LOWERABLE, Workspace, fix NONE,
    bad "### `EDIT`\n- **File Path:** a.txt\n#### `FIND:`\n```\nx\n```\n#### `REPLACE:`\n```\nz\n```\n", good EDIT;

    /// The policy denies this action.
    DeniedAction "denied-action", Error, LOWERABLE, Policy("deny-actions = [\"EXECUTE\"]"), fix NONE,
    bad RUN, good READ;

    /// The policy protects this path from being written or deleted.
    ProtectedPath "protected-path", Error, LOWERABLE, Policy("protect = [\"*.lock\"]"), fix NONE,
    bad "### `CREATE`\n- **File Path:** Cargo.lock\n```\nhi\n```\n", good CREATE;

    /// A command matches a pattern that the policy denies. This helps review; it is not a sandbox.
    DeniedCommand "denied-command", Error, LOWERABLE, Policy("deny-commands = ['\\bsudo\\b']"), fix NONE,
    bad "### `EXECUTE`\n```sh\nsudo make\n```\n", good RUN;

    /// The plan has more actions than the policy allows.
    TooManyActions "too-many-actions", Error, LOWERABLE, Policy("max-actions = 1"), fix NONE,
    bad "### `READ`\n- **Resource:** a.txt\n\n### `READ`\n- **Resource:** b.txt\n", good READ;

    /// In a document being tidied, a code block holds a fence as long as its own.
    InnerFence "inner-fence", Error, FIXED, Tidy, fix "Unsafe: the outer fence is lengthened.",
    bad "```python\n'''\n```sh\nmake\n```\n'''\n```\n", good "````python\n'''\n```sh\nmake\n```\n'''\n````\n";

    /// `tidy --check` found that a fix is due. Reports for people list the file instead.
    Untidy "untidy", Error, FIXED, Described, fix "Safe: run tidy.",
    bad "Two lines in a row that open with an emoji.", good "The same lines as list items.";

    /// The model's stop reason says that the answer did not end, or a required end line is absent.
    CutOff "cut-off", Error, FIXED, RequiredEnd, fix NONE,
    bad READ, good "### `READ`\n- **Resource:** a.txt\n\n<!-- end of plan -->\n";
}
