// What scripts/eval runs.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { Children } from "../../scripts/lib/children.ts";
import { ROOT } from "../../scripts/lib/settings.ts";
import { Example, type TurnLog } from "./example.ts";
import { judge, type Outcome, type Suite, type Task, type Verdict } from "./judge.ts";
import { Person } from "./person.ts";
import type { Exchange } from "./recorder.ts";
import { replyFaults } from "./replies.ts";
import { screenOf } from "./screen.ts";
import { workbenchIn } from "./workbench/suite.ts";

const USAGE = `Usage: scripts/eval [options] [folder] [word...]

  folder          WorkBench's tables and requests, in place of an example
  word            Runs only the tasks with one of these words in their id
  --example NAME  The example to run: "orders" (default), "fleet" or "kennel"
  --url URL       An app that is running already, in place of an example
  --tasks FILE    A module of tasks, in place of the example's
  --set NAME      Runs only the "tuning", "held-out", "languages", "counting" or "help" tasks
  --resume        Keeps the results that are there, and runs the rest
  --out DIR       Where transcripts go (default: test-results/eval)
  --list          Prints the tasks, and runs none`;
const EXAMPLES = ["orders", "fleet", "kennel"];

interface Transcript extends Outcome, Verdict {
  model: string;
  seconds: number;
  warnings: string[];
  exchanges: Exchange[];
  steps: unknown[];
}

const setOf = (task: Task): string =>
  task.set ?? (task.locale ? "languages" : task.heldOut ? "held-out" : "tuning");

async function suiteIn(file: string): Promise<Suite> {
  if (!existsSync(file)) throw new Error(`there is no file ${file}`);
  const suite: Partial<Suite> | undefined = (await import(pathToFileURL(resolve(file)).href)).default;
  const isTask = ({ id, start, say }: Task): boolean => /^[\w-]+$/.test(id) && !!start && Array.isArray(say);
  if (!Array.isArray(suite?.tasks) || !suite.tasks.every(isTask))
    throw new Error(
      `${file} must export { tasks } by default, each with a one-word id, a start and a list to say`,
    );
  return suite as Suite;
}

function choose(all: Task[], words: string[], set: string | undefined): Task[] {
  const wanted = words.flatMap((word) => word.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const unknown = wanted.find((word) => !all.some(({ id }) => id.toLowerCase().includes(word)));
  if (unknown) throw new Error(`no task has "${unknown}" in its id; --list prints them`);
  const inSet = all.filter((task) => !set || setOf(task) === set.trim().toLowerCase());
  if (inSet.length === 0)
    throw new Error(`--set takes one of ${[...new Set(all.map(setOf))].join(", ")}, not "${set}"`);
  return inSet.filter(
    ({ id }) => wanted.length === 0 || wanted.some((word) => id.toLowerCase().includes(word)),
  );
}

async function attempt(task: Task, example: Example, suite: Suite): Promise<Transcript> {
  const started = Date.now();
  await suite.reset?.(example.url);
  const given = suite.site && { ...suite.site.given, worker: example.worker };
  const person = await Person.open(example.browser, example.url + task.start, task, given);
  for (const [label, text] of Object.entries(task.typed ?? {}))
    await person.page.getByLabel(label).fill(text);
  const outcome: Outcome = { turns: [], changes: [], screens: [] };
  for (const message of task.say) {
    const turn = await person.say(message, task.declines ? "Decline" : "Confirm");
    // The Worker's own line also counts what drafting took.
    outcome.turns.push({ ...turn, log: example.turns.splice(0).at(-1) ?? turn.log });
    outcome.changes.push((await suite.changes?.(person.page, example.url)) ?? []);
    outcome.screens.push(await screenOf(person.page));
  }
  const card = person.page.locator(".lendhand-payload").last();
  if (task.made && (await card.count())) {
    await card.click();
    await person.page.waitForTimeout(3_000);
    outcome.opened = await screenOf(person.page);
  }
  await person.leave();
  const [warnings, exchanges] = [example.warnings.splice(0), example.exchanges.splice(0)];
  const seconds = Math.round((Date.now() - started) / 1000);
  return {
    model: example.model,
    seconds,
    ...(suite.judge ?? judge)(task, outcome),
    ...outcome,
    warnings,
    exchanges,
    steps: exchanges.length > 0 ? [] : person.steps,
  };
}

function totals(transcripts: Transcript[]): Record<string, number | string> {
  const sum = (key: Exclude<keyof TurnLog, "outcome">): number =>
    transcripts.flatMap(({ turns }) => turns).reduce((total, { log }) => total + (log[key] ?? 0), 0);
  const done = transcripts.filter(({ faults }) => faults.length === 0).length;
  return {
    done: `${done} of ${transcripts.length} (${Math.round((100 * done) / transcripts.length)}%)`,
    "wrong writes": transcripts.flatMap(({ wrongWrites }) => wrongWrites).length,
    "bad replies": transcripts.filter(({ turns }) => replyFaults(turns).length > 0).length,
    steps: sum("steps"),
    rejected: sum("rejectedCalls"),
    mends: sum("mends"),
    "tokens in": sum("inputTokens"),
    "tokens out": sum("outputTokens"),
    minutes: Math.round(transcripts.reduce((total, { seconds }) => total + seconds, 0) / 60),
  };
}

async function run(children: Children): Promise<void> {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      example: text,
      url: text,
      tasks: text,
      set: text,
      out: text,
      resume: flag,
      list: flag,
      help: flag,
    },
  });
  if (values.help) return console.log(USAGE);
  const name = values.example?.trim().toLowerCase() ?? "orders";
  if (!EXAMPLES.includes(name)) throw new Error(`--example takes ${EXAMPLES.join(" or ")}, not "${name}"`);
  if (values.url && !values.tasks && !values.example)
    throw new Error("--url needs --tasks, a file of that app's tasks");
  const bench = positionals.find((one) => one.includes("/") || existsSync(join(one, "requests.json")));
  const suite = bench
    ? workbenchIn(bench)
    : await suiteIn(values.tasks ?? join(import.meta.dirname, `suites/${name}.ts`));
  const tasks = choose(
    suite.tasks,
    positionals.filter((one) => one !== bench),
    values.set,
  );
  if (tasks.length === 0) throw new Error(`none of those tasks is in the set "${values.set}"`);
  if (values.list)
    return console.table(tasks.map((task) => ({ id: task.id, set: setOf(task), say: task.say.join(" / ") })));

  const folder = resolve(values.out ?? join(ROOT, "test-results", bench ? "workbench" : "eval"));
  const fileOf = (task: Task): string => join(folder, `${task.id}.json`);
  const read = (task: Task): Transcript => JSON.parse(readFileSync(fileOf(task), "utf8"));
  mkdirSync(folder, { recursive: true });
  const kept = values.resume ? tasks.filter((task) => existsSync(fileOf(task))) : [];
  const due = tasks.filter((task) => !kept.includes(task));
  if (due.length > 0) {
    const example = await (values.url
      ? Example.at(values.url)
      : Example.start(children, { name, entry: suite.site?.entry }));
    const other = kept.map(read).find(({ model }) => model !== example.model);
    if (other)
      throw new Error(`${folder} holds results of ${other.model}; leave out --resume, or name another --out`);
    for (const task of due) rmSync(fileOf(task), { force: true });
    console.log(`Running ${due.length} tasks on ${example.model}. Transcripts go to ${folder}`);
    for (const task of due) {
      const transcript = await attempt(task, example, suite);
      writeFileSync(fileOf(task), JSON.stringify(transcript, null, 1));
      const { faults, wrongWrites, seconds } = transcript;
      const notes = [...faults, ...wrongWrites.map((write) => `WRONG WRITE: ${write}`)].join("; ");
      console.log(`${notes ? "failed" : "done  "} ${task.id} (${seconds} s) ${notes}`);
    }
  }
  const sets = [...Map.groupBy(tasks, (task) => (bench ? "WorkBench" : setOf(task)))];
  console.table(Object.fromEntries(sets.map(([name, members]) => [name, totals(members.map(read))])));
}

const children = new Children();
await run(children).then(
  () => children.stop(),
  (error: Error) => children.stop(error.message),
);
