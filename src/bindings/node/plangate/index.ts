/** Validates and repairs the Markdown plans that LLM agents write. */

import { ChunkEncoder, fromNative, textOf, toNative, wellFormed } from "./crossing";
import { drive as driveWith } from "./driver";
import { native, type NativeValidator } from "./native";
import type { Document, Lesson, Plan, Report, Undone } from "./reports";
import type {
  Answer,
  Applied,
  ApplyOptions,
  DriveOptions,
  Fixed,
  Options,
  Outcome,
  Preview,
  PreviewOptions,
  Root,
  Settings,
  Stream,
  Tidied,
  TidyOptions,
} from "./shapes";
import { holdingSignals } from "./signals";

export { InvalidPlanError, UndoError } from "./crossing";
export type * from "./reports";
export type * from "./shapes";

/** Loads a format and a configuration once, and validates any number of plans with them. */
export class Validator {
  readonly #native: NativeValidator;

  constructor(settings: Settings = {}) {
    this.#native = new native.Validator(toNative(settings));
  }

  /** Format instructions for a system prompt, with the policy that applies to the root. */
  prompt(options: { root?: Root } = {}): string {
    return this.#native.prompt(toNative(options));
  }

  check(text: Answer, options: Options = {}): Report {
    return fromNative(this.#native.check(textOf(text, this.#native), toNative(options)));
  }

  /** Returns the parsed plan or document. Throws an `InvalidPlanError` if the text is not valid. */
  parse<T extends Plan | Document = Plan>(text: Answer, options: Options = {}): T {
    return fromNative(this.#native.parse(textOf(text, this.#native), toNative(options)));
  }

  fix(text: Answer, options: Options = {}): Fixed {
    const report = this.check(text, { ...options, fix: true });
    return { text: report.text ?? textOf(text, this.#native), report };
  }

  preview(text: Answer, options: PreviewOptions): Preview {
    const preview = fromNative<Preview>(this.#native.preview(textOf(text, this.#native), toNative(options)));
    return { ...preview, diff: Buffer.from(preview.diff), interim_diff: Buffer.from(preview.interim_diff) };
  }

  /** Makes a plan's file changes up to its first command. The changes are all or nothing. */
  apply(text: Answer, options: ApplyOptions): Applied {
    return fromNative(holdingSignals(() => this.#native.apply(textOf(text, this.#native), toNative(options))));
  }

  /** Undoes the last apply in the root. The undo is all or nothing. Throws an `UndoError` if it cannot. */
  undo(options: { root: string }): Undone {
    return undo(options);
  }

  /** Carries out a task with a model and a command runner. */
  drive(task: string, options: DriveOptions): Promise<Outcome> {
    return driveWith(this.#native, task, options);
  }

  /** Writes a plan in this format. A missing key counts as empty. */
  print(plan: Plan | Record<string, unknown>): string {
    return fromNative(this.#native.print(plan));
  }

  stream(options: Options = {}): Stream {
    const stream = this.#native.stream(toNative(options));
    const chunks = new ChunkEncoder();
    return {
      push: (chunk) => fromNative(stream.push(chunks.encode(chunk))),
      finish(stopReason) {
        chunks.end();
        return fromNative(stream.finish(stopReason));
      },
    };
  }

  /** Repairs model-written Markdown without touching code. */
  tidy(text: string, options: TidyOptions = {}): Tidied {
    return fromNative(this.#native.tidy(wellFormed(text), toNative(options)));
  }
}

export function check(text: Answer, options: Settings & Options = {}): Report {
  return withValidator(options, (validator, rest) => validator.check(text, rest));
}

export function parse<T extends Plan | Document = Plan>(text: Answer, options: Settings & Options = {}): T {
  return withValidator(options, (validator, rest) => validator.parse<T>(text, rest));
}

export function fix(text: Answer, options: Settings & Options = {}): Fixed {
  return withValidator(options, (validator, rest) => validator.fix(text, rest));
}

export function preview(text: Answer, options: Settings & PreviewOptions): Preview {
  return withValidator(options, (validator, rest) => validator.preview(text, rest));
}

export function apply(text: Answer, options: Settings & ApplyOptions): Applied {
  return withValidator(options, (validator, rest) => validator.apply(text, rest));
}

export function stream(options: Settings & Options = {}): Stream {
  return withValidator(options, (validator, rest) => validator.stream(rest));
}

export function undo(options: { root: string }): Undone {
  return fromNative(holdingSignals(() => native.undo(toNative(options))));
}

export async function drive(task: string, options: Settings & DriveOptions): Promise<Outcome> {
  return withValidator(options, (validator, rest) => validator.drive(task, rest));
}

export function print(plan: Plan | Record<string, unknown>, settings: Settings = {}): string {
  return new Validator(settings).print(plan);
}

export function tidy(text: string, options: Omit<Settings, "requireEnd" | "denyHazards"> & TidyOptions = {}): Tidied {
  const { format, schema, schemaText, config, ...rest } = options;
  return new Validator({ format, schema, schemaText, config }).tidy(text, rest);
}

export function prompt(options: Settings & { root?: Root } = {}): string {
  return withValidator(options, (validator, rest) => validator.prompt(rest));
}

export function parseLesson(text: string): Lesson {
  return fromNative(native.parseLesson(wellFormed(text)));
}

const defaultValidator = new Validator();

/** Calls `call` with a validator for the settings in `options`, and with the remaining options. */
function withValidator<O extends Settings, T>(
  options: O,
  call: (validator: Validator, rest: Omit<O, keyof Settings>) => T,
): T {
  const { format, schema, schemaText, config, requireEnd, denyHazards, ...rest } = options;
  const hasSettings = Object.keys(rest).length < Object.keys(options).length;
  if (!hasSettings) return call(defaultValidator, rest);
  return call(new Validator({ format, schema, schemaText, config, requireEnd, denyHazards }), rest);
}
