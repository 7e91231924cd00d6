/** The native half. It takes options as JSON, and gives results as JSON. */

export interface NativeStream {
  push(chunk: Uint8Array): string;
  finish(stopReason?: string): string;
}

export interface NativeValidator {
  prompt(): string;
  check(text: string, options: string): string;
  parse(text: string, options: string): string;
  preview(text: string, options: string): string;
  apply(text: string, options: string): string;
  print(plan: string): string;
  stream(options: string): NativeStream;
  tidy(text: string, options: string): string;
}

export const native: {
  Validator: new (settings: string) => NativeValidator;
  parseLesson(text: string): string;
  run(args: string[]): number;
} = require(`./plangate.${process.platform}-${process.arch}.node`);
