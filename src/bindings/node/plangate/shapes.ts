/** The types of the arguments, and the result types that are not generated from the Rust code. */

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

/** The settings that a validator loads when it is constructed. `schema` and `config` are paths. */
export interface Settings {
  format?: string;
  schema?: string;
  schemaText?: string;
  config?: string;
  requireEnd?: boolean;
  denyHazards?: boolean;
}

/** The path of a folder, or an object that maps each file's path to its text. */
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
  /** A document's path, relative to the root. */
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
  /** Called for a hazard in a plan that has no other error. Return `true` to allow the hazard in that plan. */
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

/** `before` and `after` are for display. Invalid UTF-8 is shown as U+FFFD, and a secret file's text is withheld. */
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
  /** A diff of the files as the first command would see them, for the files that a later action changes again. */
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
  /** A message for the model that says what has been done and what remains. */
  feedback: string;
}

/** The result of `drive`, with everything that happened during the task. */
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
