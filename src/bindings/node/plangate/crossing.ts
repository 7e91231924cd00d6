/** What crosses to and from the native half: options, text and results. */

import type { NativeValidator } from "./native";
import type { Report } from "./reports";
import type { Answer } from "./shapes";

/** A plan was refused. The message is the whole report, with the AST diff. */
export class InvalidPlanError extends Error {
  override name = "InvalidPlanError";

  constructor(
    message: string,
    readonly report: Report,
  ) {
    super(message);
  }
}

/** Nothing was undone: no apply is on record, or the files in `changed` have changed since. */
export class UndoError extends Error {
  override name = "UndoError";

  constructor(
    message: string,
    readonly changed: string[],
  ) {
    super(message);
  }
}

/** Options as plain data. A Map would otherwise cross as an empty object. */
export function write(options: object): object {
  const plain = ([key, value]: [string, unknown]): [string, unknown] => {
    if (typeof value === "function" || (typeof value === "number" && !Number.isFinite(value))) {
      throw new TypeError(`${key} cannot be ${typeof value === "number" ? value : "a function"}`);
    }
    return [key, value instanceof Map ? Object.fromEntries(value) : value];
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined).map(plain));
}

/** The keys by which a native result is known to be a refusal, or to hold a report. */
interface NativeResult {
  report?: NativeResult;
  ast_diff?: Report["astDiff"];
  astDiff?: Report["astDiff"];
  refused?: string;
  notUndone?: string;
  changed?: string[];
}

export function read<T>(value: unknown): T {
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

/** Half of a character would become U+FFFD on its way to a file. */
export function whole(text: string): string {
  if (typeof text !== "string") throw new TypeError("the text must be a string");
  if (!text.isWellFormed()) throw new TypeError("the text has half of a surrogate pair");
  return text;
}

/** The text of an answer. In the format `tool-calls` it may be given as objects. */
export function textOf(answer: Answer, validator: NativeValidator): string {
  if (typeof answer !== "object" || answer === null || ArrayBuffer.isView(answer)) return whole(answer as string);
  if (!validator.takesCalls()) throw new TypeError('the text must be a string, or tool calls with format: "tool-calls"');
  return JSON.stringify(answer);
}

/** Turns chunks into bytes. A chunk of text may end in the first half of a character. */
export class Chunks {
  #half = "";

  encode(chunk: string | Uint8Array): Uint8Array {
    if (typeof chunk !== "string") return chunk;
    const text = this.#half + chunk;
    this.#half = /[\ud800-\udbff]$/.test(text) ? text.slice(-1) : "";
    return Buffer.from(whole(text.slice(0, text.length - this.#half.length)));
  }

  end(): void {
    whole(this.#half);
  }
}
