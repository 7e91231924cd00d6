/** The native half. It takes options as JSON, and gives results as JSON. */

/** A result as JSON, and in order the texts of its plan's blocks, which are empty there. */
export type Packed = [json: string, blocks: string[]];

export interface NativeStream {
  push(chunk: Uint8Array): string;
  finish(stopReason?: string | null): string;
}

/** Each method but `push` returns what the loop needs next. */
export interface NativeSession {
  start(): string;
  push(chunk: Uint8Array): boolean;
  answered(stopReason: string | null): string;
  decided(isAllowed: boolean): string;
  exited(status: number, output: string): string;
}

export interface NativeValidator {
  prompt(options: string): string;
  drive(task: string, options: string, canAsk: boolean): NativeSession;
  check(text: string, options: string): Packed;
  parse(text: string, options: string): Packed;
  preview(text: string, options: string): string;
  apply(text: string, options: string): string;
  print(plan: string): string;
  stream(options: string): NativeStream;
  tidy(text: string, options: string): string;
}

export const native: {
  Validator: new (settings: string) => NativeValidator;
  undo(options: string): string;
  parseLesson(text: string): string;
  run(args: string[]): number;
} = require(`./plangate.${process.platform}-${process.arch}.node`);
