import { Validator } from "plangate";

type Model = (prompt: string) => AsyncIterable<string>;

const gate = new Validator({ format: "coding", denyHazards: true });

/** Asks until a plan fits the files, and applies it. Returns the commands that it asks for. */
export async function carryOut(model: Model, task: string, root: string): Promise<string[]> {
  let prompt = `${gate.prompt()}\n${task}`;
  for (let tries = 0; tries < 3; tries++) {
    const stream = gate.stream({ root, fix: true });
    let answer = "";
    for await (const chunk of model(prompt)) {
      answer += chunk;
      if (stream.push(chunk).some(({ event }) => event === "doomed")) break;
    }
    const { report } = stream.finish();
    if (report.valid) {
      const { commands } = gate.apply(answer, { root, fix: true, skipCommands: true });
      return commands.map((command) => command.text);
    }
    prompt += `\n\n${report.text ?? answer}\n\n${report.feedback}`;
  }
  throw new Error("no valid plan");
}
