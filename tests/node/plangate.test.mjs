import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import * as plangate from "plangate";
import ts from "typescript";

const { apply, check, drive, fix, InvalidPlanError, parse, parseLesson, preview, prompt, stream, tidy, undo, UndoError, Validator } = plangate;

function folder(t) {
  const outer = mkdtempSync(join(tmpdir(), "plangate-"));
  t.after(() => rmSync(outer, { recursive: true }));
  process.env.XDG_STATE_HOME = join(outer, "state");
  mkdirSync(join(outer, "root"));
  return join(outer, "root");
}

const example = (name) => readFileSync(`docs/examples/${name}`, "utf8");
const [good, bad] = ["plan.md", "misnested.md"].map(example);
const change = "# 🙂\n## Action Plan\n### `MOVE`\n- From: a\n- To: b\n### `APPEND`\n- File Path: b\n```\n🙂\n```\n\n<!-- end of plan -->\n";

test("check, parse and fix", () => {
  assert.equal(parse(good).title, "Add a greeting");
  const report = check(bad);
  assert.deepEqual([report.valid, report.plan, report.astDiff.length > 0], [false, null, true]);
  assert.match(report.feedback, /misnested-fence/);
  assert.throws(() => parse(bad), (error) => error instanceof InvalidPlanError && !error.report.valid);
  assert.ok(check(fix(bad).text).valid && check(bad, { fix: true }).valid);
  assert.equal(check(good, { stopReason: "length" }).diagnostics[0].code, "cut-off");
});

test("bad input is named", () => {
  assert.throws(() => check(good, { stop_reason: "length" }), /unexpected option 'stop_reason'/);
  assert.throws(() => check(good, { skipCommands: true }), /unexpected option 'skipCommands'/);
  assert.throws(() => check(good, { resumeFrom: NaN }), /resumeFrom cannot be NaN/);
  assert.throws(() => preview(good, {}), /needs a workspace/);
  assert.throws(() => check(good, { root: "absent" }), /cannot use the root absent/);
  assert.throws(() => check(good, { format: "kior" }), /kiro/);
  assert.throws(() => check("\ud83d"), /surrogate/);
  assert.throws(() => check(undefined), /must be a string/);
});

test("preview, apply and print", (t) => {
  const { changes, diff } = preview(change, { format: "coding", root: { a: "x" } });
  assert.deepEqual(changes.map(({ after }) => after), [null, "x\n🙂\n"]);
  assert.match(diff.toString(), /^diff --git/);
  const root = folder(t);
  assert.throws(() => apply(change, { format: "coding", root }), InvalidPlanError);
  writeFileSync(join(root, "a"), "x");
  const { next, report } = apply(change, { format: "coding", root });
  assert.deepEqual([next, readFileSync(join(root, "b"), "utf8")], [null, "x\n🙂\n"]);
  const validator = new Validator({ schemaText: "extends = 'coding'" });
  assert.deepEqual(validator.parse(validator.print(report.plan)).actions[0].fields, { from: "a", to: "b" });
  assert.deepEqual(undo({ root }), { restored: ["a"], removed: ["b"], recovered: false });
  assert.throws(() => undo({ root }), UndoError);
});

test("the root's policy, its secrets and a null stop reason", () => {
  const text = change.replaceAll(": a", ": .env").replaceAll(": b", ": .env.old");
  const options = { format: "coding", root: { ".env": "A=madeup7\n" }, stopReason: null };
  assert.doesNotMatch(JSON.stringify(preview(text, options).changes), /madeup7/);
  assert.match(preview(text, { ...options, showSecrets: true }).diff.toString(), /madeup7/);
  const root = { ...options.root, "plangate.toml": "[policy]\nprotect = ['.env']" };
  assert.equal(check(text, { ...options, root }).diagnostics[0].code, "protected-path");
  assert.match(prompt({ root }), /Never write or delete/);
});

function load(typescript) {
  const source = ts.transpile(typescript, { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ESNext });
  const resolved = source.replace('"plangate"', JSON.stringify(import.meta.resolve("plangate")));
  return import(`data:text/javascript,${encodeURIComponent(resolved)}`);
}

test("the released loop works", async (t) => {
  const { carryOut } = await load(readFileSync("tests/released/programs.md", "utf8").match(/```ts\n(.*?)\n```/s)[1]);
  const root = folder(t);
  const answers = ["Sure.", `# T\n## Action Plan\n### \`CREATE\`\n- File Path: a\n~~~\nx\n~~~\n### \`EXECUTE\`\n~~~sh\nmake\n~~~\n<!-- end of plan -->\n`];
  async function* model() {
    yield answers.shift();
  }
  assert.deepEqual([await carryOut(model, "Go.", root), readFileSync(join(root, "a"), "utf8")], [["make\n"], "x\n"]);
});

test("the manual's loop keeps the order and the folder of its commands", async (t) => {
  const { carryOut } = await load(example("loop.ts"));
  const root = folder(t);
  mkdirSync(join(root, "web"));
  writeFileSync(join(root, "web/a"), "🙂");
  const copy = "# T\n## Action Plan\n### `EXECUTE`\n- cwd: web\n```sh\ncp a b\n```\n### `DELETE`\n- File Path: web/a\n";
  const answers = [[copy, null], [`${copy}### \`READ\`\n- Resource: web/b\n`, "stop"], ["# T\n## Message\n🙂\n", "stop"]];
  async function* model() {
    const [text, stopReason] = answers.shift();
    yield* text.split("").map((unit) => ({ text: unit, stopReason: null }));
    yield { stopReason };
  }
  const { status, message, reads, commands } = await carryOut(model, "Rename it.", root);
  assert.deepEqual([status, message, reads[0].text, commands.length], ["done", "🙂", "🙂", 1]);
  assert.ok(!existsSync(join(root, "web/a")));
});

test("the driver asks about a hazard", async (t) => {
  const root = folder(t);
  const text = "# T\n## Action Plan\n### `CREATE`\n- File Path: .mcp.json\n```\n{}\n```\n";
  const options = { format: "coding", root, tries: 1, model: async () => ({ text, stopReason: "stop" }), run: assert.fail };
  assert.equal((await drive("Go.", { ...options, ask: async () => "no" })).report.diagnostics[0].code, "control-file");
  assert.equal((await drive("Go.", { ...options, ask: async () => true })).undo_steps, 1);
});

test("a stream that is cut inside characters", () => {
  const answer = stream({ format: "coding" });
  assert.deepEqual(change.split("").flatMap((unit) => answer.push(unit)).map(({ number }) => number), [1]);
  assert.deepEqual(answer.finish("stop").report, check(change, { format: "coding" }));
});

test("documents, tidy, lessons and the prompt", () => {
  const path = ".kiro/specs/gift-cards/tasks.md";
  const [text, options] = [example(`shop/${path}`), { format: "auto", root: "docs/examples/shop", path }];
  assert.equal(parse(text, options).kind, "tasks");
  assert.equal(check(text.replace("1.2_", "1.9_"), options).diagnostics[0].code, "unknown-reference");
  assert.equal(tidy("# __init__\n").text, "# `__init__`\n");
  assert.ok(parseLesson(example("lesson.md")).totalBlocks > 0);
  assert.match(prompt({ format: "coding" }), /MOVE/);
});

for (const page of ["docs/reference/node.md", "tests/released/programs.md"]) {
  test(`the example in ${page}`, () => {
    const [, code] = readFileSync(page, "utf8").match(/```js\n(.*?)```/s);
    const input = `const answer = "Sure.";\n${code}`;
    assert.match(spawnSync(process.execPath, ["--input-type=module"], { input }).stdout.toString(), /was rejected/);
  });
}

test("a plan is that of the command's JSON", () => {
  const { plan } = JSON.parse(spawnSync(process.execPath, ["dist/cli.js", "parse", "-"], { input: good }).stdout);
  assert.deepEqual([parse(good), check(good).plan], [plan, plan]);
});

test("text of any width crosses whole", () => {
  const title = "a é € 🙂 \u2028 z";
  assert.equal(parse(good.replace("Add a greeting", title)).title, title);
});

test("the command", () => {
  const status = (input) => spawnSync(process.execPath, ["dist/cli.js", "check", "-"], { input }).status;
  assert.deepEqual([good, bad].map(status), [0, 1]);
});

test("a chat answer is applied", async (t) => {
  const blocks = { "search-replace": "<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n", "whole-file": "x = 2\n" };
  for (const [format, block] of Object.entries(blocks)) {
    const [root, text] = [folder(t), `a.py\n\`\`\`python\n${block}\`\`\`\n`];
    writeFileSync(join(root, "a.py"), "x = 1\n");
    assert.equal(parse(text, { format, root: undefined }).actions[0].target, "a.py");
    assert.equal(check(text.slice(0, -8), { format }).valid, false);
    const outcome = await drive("Go.", { format, root, model: () => ({ text, stopReason: "stop" }), run: assert.fail });
    assert.deepEqual([outcome.status, readFileSync(join(root, "a.py"), "utf8")], ["done", "x = 2\n"]);
  }
});

test("a patch is applied", async (t) => {
  const patches = {
    "apply-patch": "*** Begin Patch\n*** Update File: a.py\n-x = 1\n+x = 2\n*** End Patch",
    "unified-diff": "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n",
  };
  for (const [format, text] of Object.entries(patches)) {
    const root = folder(t);
    writeFileSync(join(root, "a.py"), "x = 1\n");
    const outcome = await drive("Go.", { format, root, model: () => ({ text, stopReason: "stop" }), run: assert.fail });
    assert.deepEqual([outcome.status, readFileSync(join(root, "a.py"), "utf8")], ["done", "x = 2\n"]);
  }
});

test("tool calls are taken as objects", async (t) => {
  const [format, root] = ["tool-calls", folder(t)];
  const calls = [{ id: "t1", name: "Edit", input: { file_path: "a.py", old_string: "1", new_string: "2" } }];
  assert.deepEqual(check(calls, { format, root }).diagnostics[0].call, { index: 0, id: "t1" });
  writeFileSync(join(root, "a.py"), "x = 1\n");
  const outcome = await drive("Go.", { format, root, model: () => ({ calls, stopReason: "tool_use" }), run: assert.fail });
  assert.deepEqual([outcome.status, readFileSync(join(root, "a.py"), "utf8")], ["done", "x = 2\n"]);
  assert.throws(() => check(calls), TypeError);
});

test("a document with errors has a tree, and does not parse", () => {
  const [text, options] = ["- [ ] T1 A\n- [ ] T1 B\n", { format: "speckit", path: "specs/001-a/tasks.md" }];
  assert.equal(plangate.check(text, options).document.nodes.length, 2);
  assert.throws(() => plangate.parse(text, options), plangate.InvalidPlanError);
});

/** Runs the command from a copy of the package as a release has it: without a native half, and with these packages. */
function asReleased(t, optional, installed, ...args) {
  const modules = join(folder(t), "node_modules");
  cpSync("dist", join(modules, "plangate/dist"), { recursive: true, filter: (path) => !path.endsWith(".node") });
  const optionalDependencies = Object.fromEntries(optional.map((name) => [name, "1.0.0"]));
  writeFileSync(join(modules, "plangate/package.json"), JSON.stringify({ optionalDependencies }));
  for (const [name, library] of Object.entries(installed)) cpSync(library, join(modules, name, "index.node"));
  const { status, stderr } = spawnSync(process.execPath, [join(modules, "plangate/dist/cli.js"), ...args], { encoding: "utf8" });
  return `${status} ${stderr}`;
}

test("the native half comes from the first platform package that loads", (t) => {
  const platform = `${process.platform}-${process.arch}`;
  const [first, second] = [`plangate-${platform}-gnu`, `plangate-${platform}-musl`];
  const installed = { [first]: "README.md", [second]: `dist/plangate.${platform}.node` };
  assert.equal(asReleased(t, [first, second], installed, "formats"), "0 ");
  assert.match(asReleased(t, [first], {}, "formats"), RegExp(`^2 error: .* for ${platform}\\..*\\n  ${first}: .*\\n$`));
  const unsupported = `error: plangate is not prebuilt for ${platform}. Install it from its git repository, which needs Rust\n`;
  assert.equal(asReleased(t, [`plangate-${platform}be`], {}, "formats"), `2 ${unsupported}`);
  assert.equal(asReleased(t, [], {}, "hook"), `0 ${unsupported}`);
});

test("a callback's result of the wrong shape is named", async (t) => {
  const text = "# T\n## Action Plan\n### `EXECUTE`\n```sh\nmake\n```\n";
  const options = { format: "coding", root: folder(t), run: () => spawnSync(process.execPath, ["-v"]) };
  await assert.rejects(drive("Go.", { ...options, model: () => ({ text, stop_reason: "stop" }) }), /stopReason/);
  await assert.rejects(drive("Go.", { ...options, model: () => ({ text, stopReason: "stop" }) }), /run must return/);
});

test("the manual's driver", () => {
  const [, code] = [...readFileSync("docs/reference/node.md", "utf8").matchAll(/```js\n(.*?)```/gs)][1];
  assert.equal(spawnSync(process.execPath, ["--input-type=module"], { input: code }).stdout.toString(), "done Hello!\n");
});
