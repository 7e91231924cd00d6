// Generated from the Rust types by `UPDATE_DOCS=1 cargo test`.

/**
 * One step of a plan.
 */
export type Action = { 
/**
 * The action's main name, also when the plan used an alias.
 */
kind: string, 
/**
 * What it does to the workspace, if its format says.
 */
effect: Effect | null, 
/**
 * The path or URL that it acts on, if it has one. That is also among its fields.
 */
target: string | null, 
/**
 * The fields that were given, under the snake_case of their main names.
 */
fields: OrderedMap<Value>, 
/**
 * The body, if it is one or more blocks.
 */
blocks: Array<Block>, 
/**
 * The body, if it is pairs.
 */
edits: Array<Edit>, 
/**
 * The body, if it is a message: as written, less the blank lines around it and the final line break.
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
 * Where it was, in the text as it stood before this fix's round.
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
 * The three things that can happen at a path.
 */
export type ChangeKind = "create" | "modify" | "delete";

/**
 * A command that a plan asks for. plangate never runs it. It displays as an approver should see it.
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
 * The folder to run it in, from the root. It is `.` for the root itself.
 */
cwd: string, 
/**
 * The variables to add to its environment.
 */
env: OrderedMap<string>, 
/**
 * The seconds after which to stop it.
 */
timeout: number | null, 
/**
 * Whether to go on without waiting for it.
 */
background: boolean, 
/**
 * Whether the plan goes on if it fails.
 */
allow_failure: boolean, 
/**
 * Its action's other fields, such as `tail`, apart from those that only describe it.
 */
fields: OrderedMap<Value>, };

/**
 * A command that was run.
 */
export type CommandRun = { 
/**
 * The command, as the runner got it.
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
 * One fault, at its cause.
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
 * A plan document. If its report has errors, this is the likeliest reading of it.
 */
export type Document = { 
/**
 * Which of its format's kinds of file it is, such as `tasks`. `None` if only its fences were checked.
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
 * What a patch or a tool call says about where `find` is, if it says anything.
 */
position: EditPosition | null, };

/**
 * Where in its file an edit belongs.
 */
export type EditPosition = { 
/**
 * The text after each `@@`: lines that come before the edit, in order, and without their indent.
 */
anchors: Array<string>, 
/**
 * The line of the old file at which the edit starts, counted from 1. A diff's number may be wrong.
 */
line: number | null, 
/**
 * Whether the edit ends where the file does.
 */
at_end: boolean, };

/**
 * What an action does, as pre-flight simulates it and policy guards it.
 */
export type Effect = "create" | "edit" | "read" | "delete" | "run" | "move" | "append" | "set-mode";

/**
 * News of a [`Stream`](crate::Stream).
 */
export type Event = { "event": "action", 
/**
 * Its number, from 1.
 */
number: number, 
/**
 * What it says.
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
 * Its path, as the plan has it.
 */
path: string, 
/**
 * What is served to the model, with credentials masked. Of a folder, the names in it. `None` if it cannot be read.
 */
text: string | null, 
/**
 * Why it cannot be read, or which part of it is left out.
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
 * The number of blocks, less section headings.
 */
totalBlocks: number, 
/**
 * The number of days.
 */
totalDays: number, 
/**
 * Whatever the parser was unsure of. After the first hundred, the last one counts the rest.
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
 * Which of the two.
 */
op: MemoOp, 
/**
 * The fact.
 */
text: string, 
/**
 * What follows ` # `.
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
 * What the format's patterns found in its own lines. Several finds are joined by line breaks.
 */
fields: OrderedMap<string>, 
/**
 * The fenced blocks that it holds, and no node inside it does.
 */
blocks: Array<Block>, 
/**
 * From its first line to its last, with all that it holds.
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
 * The list under the title. Keys that the schema knows are spelled as it spells them.
 */
metadata: OrderedMap<string>, 
/**
 * The text of the Rationale section, if the plan's format has one.
 */
rationale: string | null, 
/**
 * The schema's other text sections, under the snake_case of their names.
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
 * Bytes from the start of the text as UTF-8, a byte-order mark included.
 */
offset: number, };

/**
 * A second place that takes part in a fault.
 */
export type Related = { 
/**
 * Its part in the fault.
 */
message: string, 
/**
 * Where it is.
 */
span: Span, };

/**
 * The verdict on one plan, as the command prints it.
 */
export type Report = { 
/**
 * What to tell the model. Null if there is no diagnostic.
 */
feedback: string | null, 
/**
 * The version of this document's format.
 */
version: number, 
/**
 * Whether no diagnostic is an error.
 */
valid: boolean, 
/**
 * The name of the format that the text was validated in. `None` if it could not be read at all.
 */
format: string | null, 
/**
 * The plan, only if it is valid, so that nothing can act on half of one.
 */
plan: Plan | null, 
/**
 * In a format of documents: the document. With errors, it is the likeliest reading of the text.
 */
document: Document | null, 
/**
 * Errors and warnings, in source order.
 */
diagnostics: Array<Diagnostic>, 
/**
 * The top-level nodes around each structural fault, beside what the format expected.
 */
astDiff: Array<DiffRow>, 
/**
 * The numbers, from 1, of the actions that pre-flight could not simulate. Empty without a workspace.
 */
unchecked: Array<number>, 
/**
 * What was repaired before the check.
 */
fixes: Array<AppliedFix>, 
/**
 * The text after those repairs. `None` if there were none.
 */
text: string | null, };

/**
 * A rule that input can break. It displays as its code.
 */
export type Rule = "empty-plan" | "missing-section" | "conflicting-sections" | "stray-content" | "wrapped-plan" | "misnested-fence" | "unclosed-fence" | "indented-block" | "malformed-heading" | "unknown-action" | "empty-action" | "missing-body" | "empty-block" | "missing-field" | "unknown-field" | "duplicate-field" | "invalid-value" | "path-mismatch" | "unsafe-path" | "malformed-change" | "missing-path" | "duplicate-path" | "wrong-format" | "invalid-encoding" | "limit-exceeded" | "missing-recommended-field" | "no-op-edit" | "elided-content" | "file-exists" | "file-not-found" | "not-a-text-file" | "unreadable-file" | "find-not-found" | "find-ambiguous" | "stale-file" | "unexpected-changes" | "interrupted-apply" | "invalid-request" | "denied-action" | "protected-path" | "denied-read" | "denied-command" | "too-many-actions" | "inner-fence" | "untidy" | "cut-off" | "edit-markers" | "numbered-lines" | "escaped-content" | "leaked-token" | "fence-in-code" | "quoted-action" | "label-in-content" | "repeated-content" | "repeated-action" | "masked-value" | "lossy-text" | "shrinking-overwrite" | "broken-syntax" | "unchecked-syntax" | "lost-definition" | "duplicate-definition" | "changed-encoding" | "partial-match" | "absolute-path" | "may-be-cut-off" | "hidden-content" | "secret-file" | "control-file" | "already-applied" | "malformed-item" | "duplicate-id" | "unknown-reference" | "placeholder" | "will-not-apply" | "parallel-conflict" | "dependency-cycle" | "uncovered-requirement" | "inconsistent-status" | "done-but-missing" | "misplaced-id" | "unused-ignore" | (string & {});

/**
 * How sure a fix is. As an argument, the least sure fixes to apply.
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
 * A stretch of the text.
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
 * The line breaks, plus one.
 */
totalLines: number, 
/**
 * The non-blank lines that went into a day or a block.
 */
parsedLines: number, };

/**
 * Why a driven task ended.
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
 * The files that have their old content again, by path.
 */
restored: Array<string>, 
/**
 * The files that the apply had created, and that are gone again.
 */
removed: Array<string>, 
/**
 * The last run had been interrupted, and its half-made change was rolled back.
 */
recovered: boolean, };

/**
 * A field's value.
 */
export type Value = string | boolean | number | Array<string> | OrderedMap<string>;
