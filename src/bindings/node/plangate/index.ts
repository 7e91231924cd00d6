/** Validates and repairs the Markdown plans that LLM agents write. */

import { Chunks, read, textOf, whole, write } from "./crossing";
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

/** A format and a configuration, read once, to validate many plans with. */
export class Validator {
  readonly #native: NativeValidator;

  constructor(settings: Settings = {}) {
    this.#native = new native.Validator(write(settings));
  }

  /** Format instructions for a system prompt, with the policy that applies to the root. */
  prompt(options: { root?: Root } = {}): string {
    return this.#native.prompt(write(options));
  }

  check(text: Answer, options: Options = {}): Report {
    return read(this.#native.check(textOf(text, this.#native), write(options)));
  }

  /** The plan or the document. Throws an `InvalidPlanError` if there is none. */
  parse<T extends Plan | Document = Plan>(text: Answer, options: Options = {}): T {
    return read(this.#native.parse(textOf(text, this.#native), write(options)));
  }

  fix(text: Answer, options: Options = {}): Fixed {
    const report = this.check(text, { ...options, fix: true });
    return { text: report.text ?? textOf(text, this.#native), report };
  }

  preview(text: Answer, options: PreviewOptions): Preview {
    const preview = read<Preview>(this.#native.preview(textOf(text, this.#native), write(options)));
    return { ...preview, diff: Buffer.from(preview.diff), interim_diff: Buffer.from(preview.interim_diff) };
  }

  /** Makes a plan's file changes up to its first command, all or none. */
  apply(text: Answer, options: ApplyOptions): Applied {
    return read(holdingSignals(() => this.#native.apply(textOf(text, this.#native), write(options))));
  }

  /** Reverses the last apply in the root, all or none. Throws an `UndoError` if it cannot. */
  undo(options: { root: string }): Undone {
    return undo(options);
  }

  /** Carries out a task with a model and a command runner. */
  drive(task: string, options: DriveOptions): Promise<Outcome> {
    return driveWith(this.#native, task, options);
  }

  /** Writes a plan in this format. Keys that are left out are empty. */
  print(plan: Plan | Record<string, unknown>): string {
    return read(this.#native.print(plan));
  }

  stream(options: Options = {}): Stream {
    const stream = this.#native.stream(write(options));
    const chunks = new Chunks();
    return {
      push: (chunk) => read(stream.push(chunks.encode(chunk))),
      finish(stopReason) {
        chunks.end();
        return read(stream.finish(stopReason));
      },
    };
  }

  /** Repairs model-written Markdown without touching code. */
  tidy(text: string, options: TidyOptions = {}): Tidied {
    return read(this.#native.tidy(whole(text), write(options)));
  }
}

export function check(text: Answer, options: Settings & Options = {}): Report {
  return once(options, (validator, rest) => validator.check(text, rest));
}

export function parse<T extends Plan | Document = Plan>(text: Answer, options: Settings & Options = {}): T {
  return once(options, (validator, rest) => validator.parse<T>(text, rest));
}

export function fix(text: Answer, options: Settings & Options = {}): Fixed {
  return once(options, (validator, rest) => validator.fix(text, rest));
}

export function preview(text: Answer, options: Settings & PreviewOptions): Preview {
  return once(options, (validator, rest) => validator.preview(text, rest));
}

export function apply(text: Answer, options: Settings & ApplyOptions): Applied {
  return once(options, (validator, rest) => validator.apply(text, rest));
}

export function stream(options: Settings & Options = {}): Stream {
  return once(options, (validator, rest) => validator.stream(rest));
}

export function undo(options: { root: string }): Undone {
  return read(holdingSignals(() => native.undo(write(options))));
}

export async function drive(task: string, options: Settings & DriveOptions): Promise<Outcome> {
  return once(options, (validator, rest) => validator.drive(task, rest));
}

export function print(plan: Plan | Record<string, unknown>, settings: Settings = {}): string {
  return new Validator(settings).print(plan);
}

export function tidy(text: string, options: Omit<Settings, "requireEnd" | "denyHazards"> & TidyOptions = {}): Tidied {
  const { format, schema, schemaText, config, ...rest } = options;
  return new Validator({ format, schema, schemaText, config }).tidy(text, rest);
}

export function prompt(options: Settings & { root?: Root } = {}): string {
  return once(options, (validator, rest) => validator.prompt(rest));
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
