/** The native module. `fromNative` gives its results their types, and throws the errors among them. */

import { loadNative } from "./platform";

export interface NativeStream {
  push(chunk: Uint8Array): unknown;
  finish(stopReason?: string | null): unknown;
}

/** Each method except `push` returns what the loop needs next. */
export interface NativeSession {
  start(): unknown;
  push(chunk: Uint8Array): boolean;
  answered(stopReason: string | null): unknown;
  decided(isAllowed: boolean): unknown;
  exited(status: number, output: string): unknown;
}

export interface NativeValidator {
  takesCalls(): boolean;
  prompt(options: object): string;
  drive(task: string, options: object, canAsk: boolean): NativeSession;
  check(text: string, options: object): unknown;
  parse(text: string, options: object): unknown;
  preview(text: string, options: object): unknown;
  apply(text: string, options: object): unknown;
  print(plan: object): unknown;
  stream(options: object): NativeStream;
  tidy(text: string, options: object): unknown;
}

export const native: {
  Validator: new (settings: object) => NativeValidator;
  undo(options: object): unknown;
  parseLesson(text: string): unknown;
  run(args: string[]): number;
} = loadNative();
