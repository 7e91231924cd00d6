/** What the functions take, and the results that are not generated. */

import type { Command, Diagnostic, Event, Report, Rule } from "./reports";

/** What a validator reads once. `schema` and `config` are paths. */
export interface Settings {
  format?: string;
  schema?: string;
  schemaText?: string;
  config?: string;
  requireEnd?: boolean;
  denyHazards?: boolean;
}

export interface Options {
  /** A folder, or the files themselves by path. */
  root?: string | Record<string, string>;
  /** Where a document lies, from the root. */
  path?: string;
  fix?: boolean;
  unsafeFixes?: boolean;
  extendSafeFixes?: Rule[];
  stopReason?: string;
  resumeFrom?: number;
}

export interface ApplyOptions extends Options {
  root: string;
  skipCommands?: boolean;
  allowHazards?: boolean;
}

export interface TidyOptions {
  enable?: string[];
  disable?: string[];
  unsafeFixes?: boolean;
}

/** The texts are for display: bytes that are not UTF-8 are shown as U+FFFD. */
export interface Change {
  path: string;
  before: string | null;
  after: string | null;
  executable: boolean;
}

export interface Preview {
  report: Report;
  changes: Change[];
  commands: string[];
  diff: Uint8Array;
}

export interface Applied {
  report: Report;
  changes: Change[];
  commands: Command[];
  next: number | null;
  recovered: boolean;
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
  finish(stopReason?: string): { events: Event[]; report: Report };
}
