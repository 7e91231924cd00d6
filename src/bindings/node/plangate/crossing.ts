/** Converts the options, text and results that pass to and from the native module. */

import type { NativeValidator } from "./native";
import type { Report } from "./reports";
import type { Answer } from "./shapes";

/** A plan was rejected as invalid. The message is the whole report, with the AST diff. */
export class InvalidPlanError extends Error {
  override name = "InvalidPlanError";

  constructor(
    message: string,
    readonly report: Report,
  ) {
    super(message);
  }
}

/** Nothing was undone: no apply is on record, or the files in `changed` have changed since the apply. */
export class UndoError extends Error {
  override name = "UndoError";

  constructor(
    message: string,
    readonly changed: string[],
  ) {
    super(message);
  }
}

/** Converts options to plain data. A Map would otherwise reach the native module as an empty object. */
export function toNative(options: object): object {
  const plain = ([key, value]: [string, unknown]): [string, unknown] => {
    if (typeof value === "function" || (typeof value === "number" && !Number.isFinite(value))) {
      throw new TypeError(`${key} cannot be ${typeof value === "number" ? value : "a function"}`);
    }
    return [key, value instanceof Map ? Object.fromEntries(value) : value];
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined).map(plain));
}

/** The keys that show whether a native result is an error, and whether it contains a report. */
interface NativeResult {
  report?: NativeResult;
  ast_diff?: Report["astDiff"];
  astDiff?: Report["astDiff"];
  refused?: string;
  notUndone?: string;
  changed?: string[];
}

/** Converts a native result, and throws if the result is a rejected plan or a failed undo. */
export function fromNative<T>(value: unknown): T {
  const result = value as NativeResult;
  const report = result.report ?? result;
  if (report.ast_diff) {
    report.astDiff = report.ast_diff;
    delete report.ast_diff;
  }
  if (result.refused) throw new InvalidPlanError(result.refused, report as Report);
  if (result.notUndone) throw new UndoError(result.notUndone, result.changed ?? []);
  return value as T;
}

/** Rejects a string with a lone surrogate, which would be written to a file as U+FFFD. */
export function wellFormed(text: string): string {
  if (typeof text !== "string") throw new TypeError("the text must be a string");
  if (!text.isWellFormed()) throw new TypeError("the text has half of a surrogate pair");
  return text;
}

/** The text of an answer. In the format `tool-calls` it may be given as objects. */
export function textOf(answer: Answer, validator: NativeValidator): string {
  if (typeof answer !== "object" || answer === null || ArrayBuffer.isView(answer)) return wellFormed(answer as string);
  if (!validator.takesCalls()) throw new TypeError('the text must be a string, or tool calls with format: "tool-calls"');
  return JSON.stringify(answer);
}

/** Turns chunks into bytes. If a chunk ends in the first half of a surrogate pair, that half is kept for the next. */
export class ChunkEncoder {
  #half = "";

  encode(chunk: string | Uint8Array): Uint8Array {
    if (typeof chunk !== "string") return chunk;
    const text = this.#half + chunk;
    this.#half = /[\ud800-\udbff]$/.test(text) ? text.slice(-1) : "";
    return Buffer.from(wellFormed(text.slice(0, text.length - this.#half.length)));
  }

  end(): void {
    wellFormed(this.#half);
  }
}
