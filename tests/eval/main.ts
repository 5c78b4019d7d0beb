// What scripts/eval runs.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Children } from "../../scripts/lib/children.ts";
import { ROOT } from "../../scripts/lib/settings.ts";
import { Example, type TurnLog } from "./example.ts";
import { judge, type Outcome, type Task, type Verdict } from "./judge.ts";
import { Person } from "./person.ts";
import type { Exchange } from "./recorder.ts";
import { Shop, screenOf, storedWithName } from "./shop.ts";
import { TASKS } from "./tasks.ts";

const USAGE = `Usage: scripts/eval [options] [word...]

  word        Runs only the tasks with one of these words in their id
  --set NAME  Runs only the "tuning" or the "held-out" tasks
  --resume    Keeps the results that are there, and runs the rest
  --out DIR   Where transcripts go (default: test-results/eval)
  --list      Prints the tasks, and runs none`;

interface Transcript extends Outcome, Verdict {
  model: string;
  seconds: number;
  warnings: string[];
  exchanges: Exchange[];
}

const setOf = (task: Task): string => (task.heldOut ? "held-out" : "tuning");

function choose(words: string[], set: string | undefined): Task[] {
  const wanted = words.flatMap((word) => word.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const unknown = wanted.find((word) => !TASKS.some(({ id }) => id.includes(word)));
  if (unknown) throw new Error(`no task has "${unknown}" in its id; --list prints them`);
  const inSet = TASKS.filter((task) => !set || setOf(task) === set.trim().toLowerCase());
  if (inSet.length === 0) throw new Error(`--set takes "tuning" or "held-out", not "${set}"`);
  return inSet.filter(({ id }) => wanted.length === 0 || wanted.some((word) => id.includes(word)));
}

async function attempt(task: Task, example: Example, shop: Shop): Promise<Transcript> {
  const started = Date.now();
  await shop.reset();
  const person = await Person.open(example, task.start, task.renamed && storedWithName(...task.renamed));
  const outcome: Outcome = { turns: [], changes: [], screens: [] };
  for (const message of task.say) {
    outcome.turns.push(await person.say(message, task.declines ? "Decline" : "Confirm"));
    outcome.changes.push(await shop.changes(person.page));
    outcome.screens.push(await screenOf(person.page));
  }
  const card = person.page.locator(".lendhand-payload").last();
  if (task.made && (await card.count())) {
    await card.click();
    await person.page.getByRole("main").getByText("Unsaved").waitFor();
    await person.page.waitForTimeout(1_000);
    outcome.opened = await screenOf(person.page);
  }
  await person.leave();
  const [warnings, exchanges] = [example.warnings.splice(0), example.exchanges.splice(0)];
  const seconds = Math.round((Date.now() - started) / 1000);
  return { model: example.model, seconds, ...judge(task, outcome), ...outcome, warnings, exchanges };
}

function totals(transcripts: Transcript[]): Record<string, number | string> {
  const sum = (key: Exclude<keyof TurnLog, "outcome">): number =>
    transcripts.flatMap(({ turns }) => turns).reduce((total, { log }) => total + (log[key] ?? 0), 0);
  const done = transcripts.filter(({ faults }) => faults.length === 0).length;
  return {
    done: `${done} of ${transcripts.length} (${Math.round((100 * done) / transcripts.length)}%)`,
    "wrong writes": transcripts.flatMap(({ wrongWrites }) => wrongWrites).length,
    steps: sum("steps"),
    rejected: sum("rejectedCalls"),
    mends: sum("mends"),
    "tokens in": sum("inputTokens"),
    "tokens out": sum("outputTokens"),
    minutes: Math.round(transcripts.reduce((total, { seconds }) => total + seconds, 0) / 60),
  };
}

async function run(children: Children): Promise<void> {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { set: { type: "string" }, out: { type: "string" }, resume: flag, list: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  const tasks = choose(positionals, values.set);
  if (tasks.length === 0) throw new Error(`none of those tasks is in the set "${values.set}"`);
  if (values.list)
    return console.table(tasks.map((task) => ({ id: task.id, set: setOf(task), say: task.say.join(" / ") })));

  const folder = resolve(values.out ?? join(ROOT, "test-results/eval"));
  const fileOf = (task: Task): string => join(folder, `${task.id}.json`);
  const read = (task: Task): Transcript => JSON.parse(readFileSync(fileOf(task), "utf8"));
  mkdirSync(folder, { recursive: true });
  const kept = values.resume ? tasks.filter((task) => existsSync(fileOf(task))) : [];
  const due = tasks.filter((task) => !kept.includes(task));
  if (due.length > 0) {
    const example = await Example.start(children);
    const other = kept.map(read).find(({ model }) => model !== example.model);
    if (other)
      throw new Error(`${folder} holds results of ${other.model}; leave out --resume, or name another --out`);
    for (const task of due) rmSync(fileOf(task), { force: true });
    const shop = await Shop.at(example.url);
    console.log(`Running ${due.length} tasks on ${example.model}. Transcripts go to ${folder}`);
    for (const task of due) {
      const transcript = await attempt(task, example, shop);
      writeFileSync(fileOf(task), JSON.stringify(transcript, null, 1));
      const { faults, wrongWrites, seconds } = transcript;
      const notes = [...faults, ...wrongWrites.map((write) => `WRONG WRITE: ${write}`)].join("; ");
      console.log(`${notes ? "failed" : "done  "} ${task.id} (${seconds} s) ${notes}`);
    }
  }
  const sets = Object.entries({ ...Object.groupBy(tasks, setOf), all: tasks });
  console.table(Object.fromEntries(sets.map(([name, members]) => [name, totals(members.map(read))])));
}

const children = new Children();
await run(children).then(
  () => children.stop(),
  (error: Error) => children.stop(error.message),
);
