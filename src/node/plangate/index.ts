/** Validates and repairs the Markdown plans that LLM agents write. */

import { native, type NativeValidator, type Packed } from "./native";
import type { Document, Lesson, Plan, Report } from "./reports";
import type {
  Applied,
  ApplyOptions,
  Fixed,
  Options,
  Preview,
  Settings,
  Stream,
  Tidied,
  TidyOptions,
} from "./shapes";

export type * from "./reports";
export type * from "./shapes";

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

/** A format and a configuration, read once, to judge many plans with. */
export class Validator {
  readonly #native: NativeValidator;

  constructor(settings: Settings = {}) {
    this.#native = new native.Validator(JSON.stringify(settings));
  }

  /** Format instructions for a system prompt. */
  prompt(): string {
    return this.#native.prompt();
  }

  check(text: string, options: Options = {}): Report {
    return unpack(this.#native.check(whole(text), JSON.stringify(options)));
  }

  /** The plan or the document. Throws an `InvalidPlanError` if there is none. */
  parse<T extends Plan | Document = Plan>(text: string, options: Options = {}): T {
    return unpack(this.#native.parse(whole(text), JSON.stringify(options)));
  }

  fix(text: string, options: Options = {}): Fixed {
    const report = this.check(text, { ...options, fix: true });
    return { text: report.text ?? text, report };
  }

  preview(text: string, options: Options): Preview {
    const preview = read<Preview>(this.#native.preview(whole(text), JSON.stringify(options)));
    return { ...preview, diff: Buffer.from(preview.diff) };
  }

  /** Makes a plan's file changes up to its first command, all or none. */
  apply(text: string, options: ApplyOptions): Applied {
    return read(this.#native.apply(whole(text), JSON.stringify(options)));
  }

  /** Writes a plan in this format. Keys that are left out are empty. */
  print(plan: Plan | Record<string, unknown>): string {
    return read(this.#native.print(JSON.stringify(plan)));
  }

  stream(options: Options = {}): Stream {
    const stream = this.#native.stream(JSON.stringify(options));
    // A chunk of text may end in the first half of a character.
    let half = "";
    return {
      push(chunk) {
        if (typeof chunk !== "string") return read(stream.push(chunk));
        const text = half + chunk;
        half = /[\ud800-\udbff]$/.test(text) ? text.slice(-1) : "";
        return read(stream.push(Buffer.from(whole(text.slice(0, text.length - half.length)))));
      },
      finish(stopReason) {
        whole(half);
        return read(stream.finish(stopReason));
      },
    };
  }

  /** Repairs model-written Markdown without touching code. */
  tidy(text: string, options: TidyOptions = {}): Tidied {
    return read(this.#native.tidy(whole(text), JSON.stringify(options)));
  }
}

export function check(text: string, options: Settings & Options = {}): Report {
  return once(options, (validator, rest) => validator.check(text, rest));
}

export function parse<T extends Plan | Document = Plan>(text: string, options: Settings & Options = {}): T {
  return once(options, (validator, rest) => validator.parse<T>(text, rest));
}

export function fix(text: string, options: Settings & Options = {}): Fixed {
  return once(options, (validator, rest) => validator.fix(text, rest));
}

export function preview(text: string, options: Settings & Options): Preview {
  return once(options, (validator, rest) => validator.preview(text, rest));
}

export function apply(text: string, options: Settings & ApplyOptions): Applied {
  return once(options, (validator, rest) => validator.apply(text, rest));
}

export function stream(options: Settings & Options = {}): Stream {
  return once(options, (validator, rest) => validator.stream(rest));
}

export function tidy(text: string, options: Settings & TidyOptions = {}): Tidied {
  return once(options, (validator, rest) => validator.tidy(text, rest));
}

export function prompt(settings: Settings = {}): string {
  return new Validator(settings).prompt();
}

export function parseLesson(text: string): Lesson {
  return read(native.parseLesson(whole(text)));
}

const usual = new Validator();

function once<O extends Settings, T>(
  options: O,
  call: (validator: Validator, rest: Omit<O, keyof Settings>) => T,
): T {
  const { format, schema, schemaText, config, requireEnd, denyHazards, ...rest } = options;
  const hasSettings = Object.keys(rest).length < Object.keys(options).length;
  return call(hasSettings ? new Validator({ format, schema, schemaText, config, requireEnd, denyHazards }) : usual, rest);
}

function read<T>(json: string): T {
  const result = JSON.parse(json);
  const report = result.report ?? result;
  if (report.ast_diff) {
    report.astDiff = report.ast_diff;
    delete report.ast_diff;
  }
  if (result.refused) throw new InvalidPlanError(result.refused, report);
  return result;
}

function unpack<T>([json, texts]: Packed): T {
  const result = read<T & Partial<Plan & Report>>(json);
  let next = 0;
  for (const { blocks, edits } of (result.plan ?? result).actions ?? []) {
    for (const block of blocks) block.text = texts[next++];
    for (const { find, replace } of edits) [find.text, replace.text] = [texts[next++], texts[next++]];
  }
  return result;
}

/** Half of a character would become U+FFFD on its way to a file. */
function whole(text: string): string {
  if (typeof text !== "string") throw new TypeError("the text must be a string");
  if (!text.isWellFormed()) throw new TypeError("the text has half of a surrogate pair");
  return text;
}
