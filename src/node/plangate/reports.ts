// Generated from the Rust types by `UPDATE_DOCS=1 cargo test`.

/** One step of a plan. */
export type Action = {
  /** The body, if it is one or more blocks. */
  blocks: Array<Block>;
  /** The body, if it is pairs. */
  edits: Array<Edit>;
  /** What it does to the workspace, if its format says. */
  effect: Effect | null;
  /** The fields that were given, under the snake_case of their main names. */
  fields: Map_of_Value;
  /** The action's main name, also when the plan used an alias. */
  kind: string;
  /** The body, if it is a message: as written, less the blank lines around it and the final line break. */
  message: string | null;
  /** From the heading to the end of the body. */
  span: Span;
  /** The path or URL that it acts on, if it has one. That is also among its fields. */
  target: string | null;
};

/** A fix that was made. */
export type AppliedFix = {
  /** The rule that was broken. */
  code: Rule;
  /** The lines that the fix removed. */
  deleted: string | null;
  /** What was wrong. */
  message: string;
  /** How sure the fix was. */
  safety: Safety;
  /** Where it was, in the text as it stood before this fix's round. */
  span: Span;
  /** For a safe fix, the fact in the text that ruled out every other reading. */
  witness: string | null;
};

/** A fenced block. */
export type Block = {
  /** The first word after the opening fence. */
  language: string | null;
  /** From the opening fence to the closing one. */
  span: Span;
  /** The text between the fence lines, with its final line break. */
  text: string;
};

/** What a [`Block`] is. */
export type BlockKind = "say" | "ask" | "write-on-board" | "activity" | "section-heading";

/** The three things that can happen at a path. */
export type ChangeKind = "create" | "modify" | "delete";

/** A command that a plan asks for. plangate never runs it. It displays as an approver should see it. */
export type Command = {
  /** The number of its action, from 1. */
  action: number;
  /** Whether the plan goes on if it fails. */
  allow_failure: boolean;
  /** Whether to go on without waiting for it. */
  background: boolean;
  /** The folder to run it in, from the root. It is `.` for the root itself. */
  cwd: string;
  /** The variables to add to its environment. */
  env: Map_of_string;
  /** Its action's other fields, such as `tail`, apart from those that only describe it. */
  fields: Map_of_Value;
  /** The command. */
  text: string;
  /** The seconds after which to stop it. */
  timeout: number | null;
};

/** A command that was run. */
export type CommandRun = {
  /** The command, as the runner got it. */
  command: Command;
  /** What it printed. */
  output: string;
  /** Its exit status. */
  status: number;
};

/** One day of a lesson. */
export type Day = {
  /** Its blocks in order. */
  blocks: Array<LessonBlock>;
  /** The number in its heading. */
  dayNumber: number;
  /** The text after the number. */
  title: string | null;
};

/** One fault, at its cause. */
export type Diagnostic = {
  /** The rule that was broken. */
  code: Rule;
  /** Evidence on several lines, such as the closest match for a FIND. */
  detail: string | null;
  /** The repair, if one is known. */
  fix: Fix | null;
  /** What to do about it, on one line. */
  help: string | null;
  /** What is wrong, on one line. */
  message: string;
  /** The file in the workspace that the fault is about, if there is one. */
  path: string | null;
  /** Other places that explain it. */
  related: Array<Related>;
  /** Whether the fault makes the plan invalid. */
  severity: Severity;
  /** Where the cause is. */
  span: Span;
};

/** One row of the AST diff. A jump in `index` stands for good nodes that were folded. */
export type DiffRow = {
  /** The node's place among the top-level nodes, from 0. A missing node has none. */
  index: number | null;
  /** The line on which it starts. A missing node has none. */
  line: number | null;
  /** The node, or what was expected, in words. */
  node: string;
  /** How the node compares with the format. */
  status: DiffStatus;
};

/** How a node compares with the format. */
export type DiffStatus = "ok" | "unexpected" | "missing";

/** A valid plan document. */
export type Document = {
  /** Which of its format's kinds of file it is, such as `tasks`. `None` if only its fences were checked. */
  kind: string | null;
  /** The outermost nodes, in order. */
  nodes: Array<Node>;
};

/** A FIND and REPLACE pair. */
export type Edit = {
  /** The text to look for. */
  find: Block;
  /** The text to put in its place. */
  replace: Block;
};

/** What an action does, as pre-flight plays it and policy guards it. */
export type Effect = "create" | "edit" | "read" | "delete" | "run" | "move" | "append" | "set-mode";

/** News of a [`Stream`](crate::Stream). */
export type Event = {
  /** What it says. */
  action: Action;
  event: "action";
  /** Its number, from 1. */
  number: number;
} | {
  /** The first error. */
  diagnostic: Diagnostic;
  event: "doomed";
};

/** A file that the model asked to read. */
export type FileRead = {
  /** Why it cannot be read, or which part of it is left out. */
  note: string | null;
  /** Its path, as the plan has it. */
  path: string;
  /** What is served to the model, with credentials masked. Of a folder, the names in it. `None` if it cannot be read. */
  text: string | null;
};

/** Edits that repair one fault. */
export type Fix = {
  /** The edits, in order. They do not overlap. */
  edits: Array<TextEdit>;
  /** Whether the result is certain. */
  safety: Safety;
  /** For a safe fix, the fact in the text that rules out every other reading. */
  witness: string | null;
};

/** A parsed lesson. It displays as an outline, and serializes as `plangate lesson` prints it. */
export type Lesson = {
  /** The days in order. There is always one. */
  days: Array<Day>;
  /** The text that is not for the class, in order of line. */
  notes: Array<LessonNote>;
  /** Counts by kind. */
  stats: Stats;
  /** The level-1 heading at the top. */
  title: string | null;
  /** The number of blocks, less section headings. */
  totalBlocks: number;
  /** The number of days. */
  totalDays: number;
  /** Whatever the parser was unsure of. After the first hundred, the last one counts the rest. */
  warnings: Array<string>;
};

/** Something to say or do, or a section heading. */
export type LessonBlock = {
  /** Its text as written, without the marker. */
  content: string;
  /** Whether it is speech that had no marker. */
  implicit: boolean;
  /** Its first line, counted from 1. */
  lineNumber: number;
  /** In a section heading, the text after the section's name, such as `5 min`. */
  remark: string | null;
  /** The section that it is in, or opens. */
  section: Section | null;
  /** What it is. */
  type: BlockKind;
};

/** Text of the lesson that belongs to no block. */
export type LessonNote = {
  /** Its text as written. A comment and front matter come without their delimiters. */
  content: string;
  /** Its first line, counted from 1. */
  lineNumber: number;
  /** What it is. */
  type: NoteKind;
};

export type Map_of_Value = Record<string, Value>;

export type Map_of_string = Record<string, string>;

/** A fact to remember or forget. */
export type Memo = {
  /** What follows ` # `. */
  comment: string | null;
  /** Which of the two. */
  op: MemoOp;
  /** The fact. */
  text: string;
};

/** What a memo does. */
export type MemoOp = "add" | "remove";

/** A section, item or line that the format knows. */
export type Node = {
  /** The fenced blocks that it holds, and no node inside it does. */
  blocks: Array<Block>;
  /** Whether its box is ticked. `None` if it has no box. */
  checked: boolean | null;
  /** The nodes inside it, in order. */
  children: Array<Node>;
  /** What the format's patterns found in its own lines. Several finds are joined by line breaks. */
  fields: Map_of_string;
  /** Its number or name, if it has one. */
  id: string | null;
  /** Such as `requirement`, `task` or `section`. */
  kind: string;
  /** From its first line to its last, with all that it holds. */
  span: Span;
  /** The words of its first line, as written. */
  title: string;
};

/** What a [`Note`] is. */
export type NoteKind = "front-matter" | "comment" | "aside" | "skipped";

/** A valid plan. */
export type Plan = {
  /** The actions, in order. */
  actions: Array<Action>;
  /** The lines of the Memos section. */
  memos: Array<Memo>;
  /** The Message section, which a plan has in place of actions. */
  message: string | null;
  /** The list under the title. Keys that the schema knows are spelled as it spells them. */
  metadata: Map_of_string;
  /** The text of the Rationale section, if the plan's format has one. */
  rationale: string | null;
  /** The schema's other text sections, under the snake_case of their names. */
  sections: Map_of_string;
  /** The text of the level-1 heading, as written. */
  title: string;
};

/** A place in the text. */
export type Position = {
  /** The column in characters, counted from 1. */
  column: number;
  /** The line, counted from 1. */
  line: number;
  /** Bytes from the start of the text as UTF-8, a byte-order mark included. */
  offset: number;
};

/** The verdict on one plan, as the command prints it. */
export type Report = {
  /** The top-level nodes around each structural fault, beside what the format expected. */
  astDiff: Array<DiffRow>;
  /** Errors and warnings, in source order. */
  diagnostics: Array<Diagnostic>;
  /** In a format of documents: the document, only if it is valid. */
  document: Document | null;
  /** What to tell the model. Null if there is no diagnostic. */
  feedback: string | null;
  /** What was repaired before the check. */
  fixes: Array<AppliedFix>;
  /** The name of the format that the text was judged in. `None` if it could not be read at all. */
  format: string | null;
  /** The plan, only if it is valid, so that nothing can act on half of one. */
  plan: Plan | null;
  /** The text after those repairs. `None` if there were none. */
  text: string | null;
  /** The numbers, from 1, of the actions that pre-flight could not play. Empty without a workspace. */
  unchecked: Array<number>;
  /** Whether no diagnostic is an error. */
  valid: boolean;
  /** The version of this document's format. */
  version: number;
};

/** A second place that takes part in a fault. */
export type Related = {
  /** Its part in the fault. */
  message: string;
  /** Where it is. */
  span: Span;
};

/** A rule that input can break. It displays as its code. */
export type Rule = "empty-plan" | "missing-section" | "conflicting-sections" | "stray-content" | "wrapped-plan" | "misnested-fence" | "unclosed-fence" | "indented-block" | "malformed-heading" | "unknown-action" | "empty-action" | "missing-body" | "empty-block" | "missing-field" | "unknown-field" | "duplicate-field" | "invalid-value" | "path-mismatch" | "unsafe-path" | "invalid-encoding" | "limit-exceeded" | "missing-recommended-field" | "no-op-edit" | "elided-content" | "file-exists" | "file-not-found" | "not-a-text-file" | "unreadable-file" | "find-not-found" | "find-ambiguous" | "stale-file" | "unexpected-changes" | "interrupted-apply" | "invalid-request" | "denied-action" | "protected-path" | "denied-read" | "denied-command" | "too-many-actions" | "inner-fence" | "untidy" | "cut-off" | "edit-markers" | "numbered-lines" | "escaped-content" | "leaked-token" | "fence-in-code" | "quoted-action" | "label-in-content" | "repeated-content" | "repeated-action" | "masked-value" | "lossy-text" | "shrinking-overwrite" | "partial-match" | "absolute-path" | "may-be-cut-off" | "hidden-content" | "secret-file" | "control-file" | "already-applied" | "malformed-item" | "duplicate-id" | "unknown-reference" | "placeholder" | "will-not-apply";

/** How sure a fix is. As an argument, the least sure fixes to apply. */
export type Safety = "safe" | "unsafe";

/** A phase of a day. */
export type Section = string;

/** How much a fault matters. */
export type Severity = "error" | "warning";

/** A stretch of the text. */
export type Span = {
  /** The place just past the last character. */
  end: Position;
  /** The first character. */
  start: Position;
};

/** Counts over the whole lesson. */
export type Stats = {
  /** Activity blocks. */
  activityCount: number;
  /** Ask blocks. */
  askCount: number;
  /** Say blocks that had no marker. */
  implicitSayCount: number;
  /** The non-blank lines that went into a day or a block. */
  parsedLines: number;
  /** Say blocks, the implicit ones included. */
  sayCount: number;
  /** Section headings. */
  sectionHeadingCount: number;
  /** The line breaks, plus one. */
  totalLines: number;
  /** Write on board blocks. */
  writeOnBoardCount: number;
};

/** Why a driven task ended. */
export type Status = "done" | "handed-over" | "repeated" | "out-of-tries" | "out-of-turns";

/** Replaces a stretch of the text. */
export type TextEdit = {
  /** What to put there. */
  replacement: string;
  /** What to remove. */
  span: Span;
};

/** What [`DiskWorkspace::undo`] did. */
export type Undone = {
  /** The last run had been interrupted, and its half-made change was rolled back. */
  recovered: boolean;
  /** The files that the apply had created, and that are gone again. */
  removed: Array<string>;
  /** The files that have their old content again, by path. */
  restored: Array<string>;
};

/** A field's value. */
export type Value = string | boolean | number | Array<string> | Map_of_string;
