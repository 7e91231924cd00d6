// Generated from the Rust types by `UPDATE_DOCS=1 cargo test`.

/**
 * One step of a plan.
 */
export type Action = { 
/**
 * The action's main name, even if the plan used an alias.
 */
kind: string, 
/**
 * What the action does to the workspace, if the format defines that.
 */
effect: Effect | null, 
/**
 * The path or URL that the action acts on, if it has one. The same value is also in `fields`.
 */
target: string | null, 
/**
 * The fields that were given, keyed by their main names in snake_case.
 */
fields: OrderedMap<Value>, 
/**
 * The body, if it is one or more blocks.
 */
blocks: Array<Block>, 
/**
 * The body, if it is FIND and REPLACE pairs.
 */
edits: Array<Edit>, 
/**
 * The body, if it is a message. The text is as written, without the blank lines around it and the final line
 * break.
 */
message: string | null, 
/**
 * From the heading to the end of the body.
 */
span: Span, };

/**
 * A fix that was made.
 */
export type AppliedFix = { 
/**
 * The rule that was broken.
 */
code: Rule, 
/**
 * How sure the fix was.
 */
safety: Safety, 
/**
 * For a safe fix, the fact in the text that ruled out every other reading.
 */
witness: string | null, 
/**
 * What was wrong.
 */
message: string, 
/**
 * Where the fault was, in the text as it was before the round of fixes that included this one.
 */
span: Span, 
/**
 * The lines that the fix removed.
 */
deleted: string | null, };

/**
 * A fenced block.
 */
export type Block = { 
/**
 * The first word after the opening fence.
 */
language: string | null, 
/**
 * The text between the fence lines, with its final line break.
 */
text: string, 
/**
 * From the opening fence to the closing one.
 */
span: Span, };

/**
 * What a [`Block`] is.
 */
export type BlockKind = "say" | "ask" | "write-on-board" | "activity" | "section-heading";

/**
 * One of an answer's tool calls.
 */
export type Call = { 
/**
 * Its index in the list that was given, counted from 0.
 */
index: number, 
/**
 * Its `call_id` or `id`, if it has one.
 */
id: string | null, };

/**
 * What happens to the file at a path.
 */
export type ChangeKind = "create" | "modify" | "delete";

/**
 * A command that a plan asks for. plangate never runs it. It displays with its options and with control characters
 * escaped, for a person to approve.
 */
export type Command = { 
/**
 * The number of its action, from 1.
 */
action: number, 
/**
 * The command.
 */
text: string, 
/**
 * The folder to run the command in, relative to the root. The root itself is `.`.
 */
cwd: string, 
/**
 * The variables to add to its environment.
 */
env: OrderedMap<string>, 
/**
 * The time limit, in seconds.
 */
timeout: number | null, 
/**
 * Whether to continue without waiting for the command to end.
 */
background: boolean, 
/**
 * Whether the plan continues if the command fails.
 */
allow_failure: boolean, 
/**
 * The action's other fields, such as `tail`. `description` and `expected_outcome` are left out.
 */
fields: OrderedMap<Value>, };

/**
 * A command that was run.
 */
export type CommandRun = { 
/**
 * The command, as it was passed to the runner.
 */
command: Command, 
/**
 * Its exit status.
 */
status: number, 
/**
 * What it printed.
 */
output: string, };

/**
 * One day of a lesson.
 */
export type Day = { 
/**
 * The number in its heading.
 */
dayNumber: number, 
/**
 * The text after the number.
 */
title: string | null, 
/**
 * Its blocks in order.
 */
blocks: Array<LessonBlock>, };

/**
 * One fault, located at its cause.
 */
export type Diagnostic = { 
/**
 * The rule that was broken.
 */
code: Rule, 
/**
 * Whether the fault makes the plan invalid.
 */
severity: Severity, 
/**
 * What is wrong, on one line.
 */
message: string, 
/**
 * What to do about it, on one line.
 */
help: string | null, 
/**
 * Evidence on several lines, such as the closest match for a FIND.
 */
detail: string | null, 
/**
 * The file in the workspace that the fault is about, if there is one.
 */
path: string | null, 
/**
 * Where the cause is.
 */
span: Span, 
/**
 * Other places that explain it.
 */
related: Array<Related>, 
/**
 * The repair, if one is known.
 */
fix: Fix | null, 
/**
 * In the format `tool-calls`, the call that has the fault.
 */
call: Call | null, };

/**
 * One row of the AST diff. A jump in `index` stands for good nodes that were folded.
 */
export type DiffRow = { 
/**
 * How the node compares with the format.
 */
status: DiffStatus, 
/**
 * The node's place among the top-level nodes, from 0. A missing node has none.
 */
index: number | null, 
/**
 * The line on which it starts. A missing node has none.
 */
line: number | null, 
/**
 * The node, or what was expected, in words.
 */
node: string, };

/**
 * How a node compares with the format.
 */
export type DiffStatus = "ok" | "unexpected" | "missing";

/**
 * A plan document. If its report has errors, this is the most likely interpretation of the text.
 */
export type Document = { 
/**
 * The kind of file within its format, such as `tasks`. `None` if only its fences were checked.
 */
kind: string | null, 
/**
 * The outermost nodes, in order.
 */
nodes: Array<Node>, };

/**
 * A FIND and REPLACE pair, or a hunk of a patch.
 */
export type Edit = { 
/**
 * The text to look for.
 */
find: Block, 
/**
 * The text to put in its place.
 */
replace: Block, 
/**
 * Where `find` is in the file, if a patch or a tool call specifies that.
 */
position: EditPosition | null, };

/**
 * Where in its file an edit belongs.
 */
export type EditPosition = { 
/**
 * The text after each `@@`. Each anchor is a line of the file that comes before the edit. The anchors are in
 * order, and have no indent.
 */
anchors: Array<string>, 
/**
 * The line of the old file at which the edit starts, counted from 1. The number in a diff may be wrong.
 */
line: number | null, 
/**
 * Whether the edit reaches the end of the file.
 */
at_end: boolean, };

/**
 * What an action does. This determines how pre-flight simulates the action, and which policy applies to it.
 */
export type Effect = "create" | "edit" | "read" | "delete" | "run" | "move" | "append" | "set-mode";

/**
 * An event from a [`Stream`](crate::Stream).
 */
export type Event = { "event": "action", 
/**
 * The action's number, counted from 1.
 */
number: number, 
/**
 * The parsed action.
 */
action: Action, } | { "event": "doomed", 
/**
 * The first error.
 */
diagnostic: Diagnostic, };

/**
 * A file that the model asked to read.
 */
export type FileRead = { 
/**
 * The path, as written in the plan.
 */
path: string, 
/**
 * The text that the model is given, with credentials masked. For a folder, this lists the names in it. `None` if
 * the path cannot be read.
 */
text: string | null, 
/**
 * Why the path cannot be read, or which part of the text is left out.
 */
note: string | null, };

/**
 * Edits that repair one fault.
 */
export type Fix = { 
/**
 * Whether the result is certain.
 */
safety: Safety, 
/**
 * For a safe fix, the fact in the text that rules out every other reading.
 */
witness: string | null, 
/**
 * The edits, in order. They do not overlap.
 */
edits: Array<TextEdit>, };

/**
 * A parsed lesson. It displays as an outline, and serializes as `plangate lesson` prints it.
 */
export type Lesson = { 
/**
 * The level-1 heading at the top.
 */
title: string | null, 
/**
 * The days in order. There is always one.
 */
days: Array<Day>, 
/**
 * The text that is not for the class, in order of line.
 */
notes: Array<LessonNote>, 
/**
 * The number of blocks, not counting section headings.
 */
totalBlocks: number, 
/**
 * The number of days.
 */
totalDays: number, 
/**
 * What the parser was unsure of. After the first 100 warnings, one last entry says how many more there were.
 */
warnings: Array<string>, 
/**
 * Counts by kind.
 */
stats: Stats, };

/**
 * Something to say or do, or a section heading.
 */
export type LessonBlock = { 
/**
 * What it is.
 */
type: BlockKind, 
/**
 * Its text as written, without the marker.
 */
content: string, 
/**
 * Its first line, counted from 1.
 */
lineNumber: number, 
/**
 * The section that it is in, or opens.
 */
section: Section | null, 
/**
 * Whether it is speech that had no marker.
 */
implicit: boolean, 
/**
 * In a section heading, the text after the section's name, such as `5 min`.
 */
remark: string | null, };

/**
 * Text of the lesson that belongs to no block.
 */
export type LessonNote = { 
/**
 * What it is.
 */
type: NoteKind, 
/**
 * Its text as written. A comment and front matter come without their delimiters.
 */
content: string, 
/**
 * Its first line, counted from 1.
 */
lineNumber: number, };

/**
 * A fact to remember or forget.
 */
export type Memo = { 
/**
 * Whether to remember or to forget the fact.
 */
op: MemoOp, 
/**
 * The fact.
 */
text: string, 
/**
 * The comment that follows ` # `, if there is one.
 */
comment: string | null, };

/**
 * What a memo does.
 */
export type MemoOp = "add" | "remove";

/**
 * A section, item or line that the format knows.
 */
export type Node = { 
/**
 * Such as `requirement`, `task` or `section`.
 */
kind: string, 
/**
 * Its number or name, if it has one.
 */
id: string | null, 
/**
 * The words of its first line, as written.
 */
title: string, 
/**
 * Whether its box is ticked. `None` if it has no box.
 */
checked: boolean | null, 
/**
 * The values that the format's patterns captured in the node's own lines. Several values for one key are joined by
 * line breaks.
 */
fields: OrderedMap<string>, 
/**
 * The node's own fenced blocks, without those of its children.
 */
blocks: Array<Block>, 
/**
 * From the node's first line to its last, including its children.
 */
span: Span, 
/**
 * The nodes inside it, in order.
 */
children: Array<Node>, };

/**
 * What a [`Note`] is.
 */
export type NoteKind = "front-matter" | "comment" | "aside" | "skipped";

/**
 * Keys and values in the order in which the plan gives them.
 */
export type OrderedMap<V> = { [key in string]: V };

/**
 * A valid plan.
 */
export type Plan = { 
/**
 * The text of the level-1 heading, as written.
 */
title: string, 
/**
 * The keys and values in the list under the title. A key that the schema knows has the schema's spelling.
 */
metadata: OrderedMap<string>, 
/**
 * The text of the Rationale section, if the plan's format has one.
 */
rationale: string | null, 
/**
 * The schema's other text sections, keyed by their names in snake_case.
 */
sections: OrderedMap<string>, 
/**
 * The lines of the Memos section.
 */
memos: Array<Memo>, 
/**
 * The Message section, which a plan has in place of actions.
 */
message: string | null, 
/**
 * The actions, in order.
 */
actions: Array<Action>, };

/**
 * A place in the text.
 */
export type Position = { 
/**
 * The line, counted from 1.
 */
line: number, 
/**
 * The column in characters, counted from 1.
 */
column: number, 
/**
 * The offset in bytes from the start of the UTF-8 text. A byte-order mark is counted.
 */
offset: number, };

/**
 * Another location that is involved in a fault.
 */
export type Related = { 
/**
 * How this location is involved.
 */
message: string, 
/**
 * Where it is.
 */
span: Span, };

/**
 * The report on one plan, as the command line prints it.
 */
export type Report = { 
/**
 * What to tell the model. Null if there is no diagnostic.
 */
feedback: string | null, 
/**
 * The version of this JSON format.
 */
version: number, 
/**
 * Whether the text is valid, which means that no diagnostic is an error.
 */
valid: boolean, 
/**
 * The name of the format that the text was validated in. `None` if it could not be read at all.
 */
format: string | null, 
/**
 * The plan, if it is valid. An invalid plan is left out, so that no caller can act on a part of it.
 */
plan: Plan | null, 
/**
 * The parsed document, if the format describes documents. If there are errors, this is the most likely
 * interpretation of the text.
 */
document: Document | null, 
/**
 * Errors and warnings, in source order.
 */
diagnostics: Array<Diagnostic>, 
/**
 * The top-level Markdown nodes around each structural error, compared with what the format expected.
 */
astDiff: Array<DiffRow>, 
/**
 * The numbers, from 1, of the actions that pre-flight could not simulate. Empty without a workspace.
 */
unchecked: Array<number>, 
/**
 * The fixes that were applied before the check.
 */
fixes: Array<AppliedFix>, 
/**
 * The text after the fixes. `None` if no fix was applied.
 */
text: string | null, };

/**
 * A rule that input can break. It displays as its code.
 */
export type Rule = "empty-plan" | "missing-section" | "conflicting-sections" | "stray-content" | "wrapped-plan" | "misnested-fence" | "unclosed-fence" | "indented-block" | "malformed-heading" | "unknown-action" | "empty-action" | "missing-body" | "empty-block" | "missing-field" | "unknown-field" | "duplicate-field" | "invalid-value" | "path-mismatch" | "unsafe-path" | "malformed-change" | "missing-path" | "duplicate-path" | "wrong-format" | "invalid-encoding" | "limit-exceeded" | "missing-recommended-field" | "no-op-edit" | "elided-content" | "file-exists" | "file-not-found" | "not-a-text-file" | "unreadable-file" | "find-not-found" | "find-ambiguous" | "stale-file" | "unexpected-changes" | "interrupted-apply" | "invalid-request" | "denied-action" | "protected-path" | "denied-read" | "denied-command" | "too-many-actions" | "inner-fence" | "untidy" | "cut-off" | "edit-markers" | "numbered-lines" | "escaped-content" | "leaked-token" | "fence-in-code" | "quoted-action" | "label-in-content" | "repeated-content" | "repeated-action" | "masked-value" | "lossy-text" | "shrinking-overwrite" | "broken-syntax" | "unchecked-syntax" | "lost-definition" | "duplicate-definition" | "changed-encoding" | "partial-match" | "absolute-path" | "may-be-cut-off" | "hidden-content" | "secret-file" | "control-file" | "already-applied" | "malformed-item" | "duplicate-id" | "unknown-reference" | "placeholder" | "will-not-apply" | "parallel-conflict" | "dependency-cycle" | "uncovered-requirement" | "inconsistent-status" | "done-but-missing" | "misplaced-id" | "unused-ignore" | (string & {});

/**
 * How certain a fix is. As an argument, this is the least certain kind of fix to apply.
 */
export type Safety = "safe" | "unsafe";

/**
 * A phase of a day.
 */
export type Section = string;

/**
 * How much a fault matters.
 */
export type Severity = "error" | "warning";

/**
 * A range of the text.
 */
export type Span = { 
/**
 * The first character.
 */
start: Position, 
/**
 * The place just past the last character.
 */
end: Position, };

/**
 * Counts over the whole lesson.
 */
export type Stats = { 
/**
 * Say blocks, the implicit ones included.
 */
sayCount: number, 
/**
 * Ask blocks.
 */
askCount: number, 
/**
 * Write on board blocks.
 */
writeOnBoardCount: number, 
/**
 * Activity blocks.
 */
activityCount: number, 
/**
 * Section headings.
 */
sectionHeadingCount: number, 
/**
 * Say blocks that had no marker.
 */
implicitSayCount: number, 
/**
 * The number of line breaks, plus one.
 */
totalLines: number, 
/**
 * The non-blank lines that went into a day or a block.
 */
parsedLines: number, };

/**
 * Why the driver's loop ended.
 */
export type Status = "done" | "handed-over" | "repeated" | "out-of-tries" | "out-of-turns";

/**
 * Replaces a stretch of the text.
 */
export type TextEdit = { 
/**
 * What to remove.
 */
span: Span, 
/**
 * What to put there.
 */
replacement: string, };

/**
 * What [`DiskWorkspace::undo`] did.
 */
export type Undone = { 
/**
 * The paths of the files that have their old content again.
 */
restored: Array<string>, 
/**
 * The paths of the files that the apply had created, and that the undo has removed.
 */
removed: Array<string>, 
/**
 * Whether the last run had been interrupted, and its partly applied change was rolled back.
 */
recovered: boolean, };

/**
 * A field's value.
 */
export type Value = string | boolean | number | Array<string> | OrderedMap<string>;
