/** What the functions take, and the results that are not generated. */

import type {
  Action,
  ChangeKind,
  Command,
  CommandRun,
  Diagnostic,
  Event,
  FileRead,
  Report,
  Rule,
  Status,
} from "./reports";

/** What a validator reads once. `schema` and `config` are paths. */
export interface Settings {
  format?: string;
  schema?: string;
  schemaText?: string;
  config?: string;
  requireEnd?: boolean;
  denyHazards?: boolean;
}

/** A folder, or the files themselves by path. */
export type Root = string | Record<string, string>;

/** The options that every call on a plan takes. */
export interface CommonOptions {
  fix?: boolean;
  unsafeFixes?: boolean;
  extendSafeFixes?: Rule[];
  /** Hazards to lower to warnings, each as `CODE` or `CODE:PATH`. */
  allow?: string[];
  allowHazards?: boolean;
  denyWarnings?: boolean;
  /** The SHA-256 hash of each file that the model saw, by its path. */
  seen?: Record<string, string> | Map<string, string>;
}

export interface Options extends CommonOptions {
  root?: Root;
  /** Where a document lies, from the root. */
  path?: string;
  stopReason?: string | null;
  resumeFrom?: number | null;
}

export interface PreviewOptions extends Options {
  root: Root;
  showSecrets?: boolean;
}

export interface ApplyOptions extends Options {
  root: string;
  skipCommands?: boolean;
  /** The digest of the preview that was approved. */
  expect?: string;
  noUndo?: boolean;
}

/** A model's answer as text. In the format `tool-calls` it may also be one call, or an array of calls. */
export type Answer = string | object;

/** A model's answer, or a chunk of it. An answer that never gives a stop reason counts as a dropped stream. */
export interface Reply {
  /** In the format `tool-calls`, all the calls of the answer, in place of `text`. */
  calls?: object | null;
  text?: string | Uint8Array | null;
  stopReason?: string | null;
}

/** How a command ended. Any status but 0 is a failure. */
export interface Exit {
  status: number | null;
  output: string;
}

type Awaitable<T> = T | Promise<T>;

export interface DriveOptions extends CommonOptions {
  root: string;
  model(this: void, prompt: string): Awaitable<Reply | Iterable<Reply> | AsyncIterable<Reply>>;
  /** Runs a command, whose `cwd` is an absolute path here. */
  run(this: void, command: Command): Awaitable<Exit>;
  /** Decides on a hazard of a plan that has no other error. `true` allows it in that plan. */
  ask?(this: void, hazard: Diagnostic): Awaitable<boolean>;
  tries?: number;
  turns?: number;
  noUndo?: boolean;
}

export interface TidyOptions {
  enable?: string[];
  disable?: string[];
  unsafeFixes?: boolean;
}

/** The texts are for display: bytes that are not UTF-8 are shown as U+FFFD, and a secret file's are withheld. */
export interface Change {
  path: string;
  kind: ChangeKind;
  before: string | null;
  after: string | null;
  executable: boolean;
  moved_from: string | null;
  secret: boolean;
}

export interface Preview {
  report: Report;
  changes: Change[];
  removed_folders: string[];
  commands: Command[];
  diff: Uint8Array;
  /** The files as the first command would see them, where a later action changes them again. */
  interim_diff: Uint8Array;
  digest: string;
}

export interface Applied {
  report: Report;
  changes: Change[];
  removed_folders: string[];
  commands: Command[];
  next: number | null;
  recovered: boolean;
  undoable: boolean;
  /** What has been done and what is still due, for the model. */
  feedback: string;
}

/** All that happened while a task was driven. */
export interface Outcome {
  status: Status;
  message: string | null;
  changes: Change[];
  commands: CommandRun[];
  reads: FileRead[];
  other_actions: Action[];
  report: Report | null;
  undo_steps: number;
  turns: number;
}

export interface Fixed {
  text: string;
  report: Report;
}

export interface Tidied {
  text: string;
  diagnostics: Diagnostic[];
}

export interface Stream {
  push(chunk: string | Uint8Array): Event[];
  finish(stopReason?: string | null): { events: Event[]; report: Report };
}
