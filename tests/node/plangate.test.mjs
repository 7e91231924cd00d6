import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import { apply, check, fix, InvalidPlanError, parse, parseLesson, preview, prompt, stream, tidy, Validator } from "plangate";

const example = (name) => readFileSync(`docs/examples/${name}`, "utf8");
const [good, bad] = ["plan.md", "misnested.md"].map(example);
const change = "# 🙂\n## Action Plan\n### `MOVE`\n- From: a\n- To: b\n### `APPEND`\n- File Path: b\n```\n🙂\n```\n";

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
  assert.throws(() => check(good, { stop_reason: "length" }), /unknown field `stop_reason`/);
  assert.throws(() => check(good, { root: "absent" }), /cannot use the root absent/);
  assert.throws(() => check(good, { format: "kior" }), /kiro/);
  assert.throws(() => check("\ud83d"), /surrogate/);
  assert.throws(() => check(undefined), /must be a string/);
});

test("preview, apply and print", (t) => {
  const { changes, diff } = preview(change, { format: "coding", root: { a: "x" } });
  assert.deepEqual(changes.map(({ after }) => after), [null, "x\n🙂\n"]);
  assert.match(diff.toString(), /^diff --git/);
  const root = mkdtempSync(join(tmpdir(), "plangate-"));
  t.after(() => rmSync(root, { recursive: true }));
  assert.throws(() => apply(change, { format: "coding", root }), InvalidPlanError);
  writeFileSync(join(root, "a"), "x");
  const { next, report } = apply(change, { format: "coding", root });
  assert.deepEqual([next, readFileSync(join(root, "b"), "utf8")], [null, "x\n🙂\n"]);
  const validator = new Validator({ schemaText: "extends = 'coding'" });
  assert.deepEqual(validator.parse(validator.print(report.plan)).actions[0].fields, { from: "a", to: "b" });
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

test("the manual's example", () => {
  const [, code] = readFileSync("docs/node.md", "utf8").match(/```js\n(.*?)```/s);
  const input = `const answer = "Sure.";\n${code}`;
  assert.match(spawnSync(process.execPath, ["--input-type=module"], { input }).stdout.toString(), /was rejected/);
});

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
