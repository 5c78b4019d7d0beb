// What scripts/miniwob runs.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Children } from "../../scripts/lib/children.ts";
import { serveLocalModel } from "../../scripts/lib/llama.ts";
import { namesModel, ROOT, readSettings } from "../../scripts/lib/settings.ts";
import { launchChromium } from "../e2e/support/chromium.ts";
import { panelScript } from "../e2e/support/panel.ts";
import { startWorker } from "../e2e/support/worker.ts";
import { type Exchange, record } from "../eval/recorder.ts";
import {
  CONTENDERS,
  type Contender,
  type Endpoints,
  PAGE_AGENT_PATH,
  PANEL_PATH,
  type Working,
} from "./contenders.ts";
import { type Episode, servePages, startEpisode } from "./stage.ts";
import { tasksIn } from "./tasks.ts";
import { Requests, type Tokens, tokensOf } from "./tokens.ts";

const USAGE = `Usage: scripts/miniwob [options] [word...]

  word          Runs only the tasks with one of these words in their name
  --only NAME   Runs one contender: "lendhand" or "page-agent"
  --seeds N     Episodes of each task, with the seeds 1 to N (default: 1)
  --steps N     The most requests to the model in an episode (default: 8)
  --again       Runs episodes anew that have a result, which are otherwise kept
  --out DIR     Where results go (default: test-results/miniwob)
  --list        Prints the tasks, and runs none`;
const POLL_MS = 200;
const STOP_MS = 500;
/** For an agent that neither asks the model nor stops. */
const EPISODE_MS = 60 * 60_000;

interface Run {
  contender: string;
  task: string;
  seed: number;
}

interface Played {
  /** Only the full reward, 1, counts as done. */
  reward?: number;
  exchanges: Exchange[];
}

interface Result extends Run, Played, Tokens {
  model: string;
  mostSteps: number;
  instruction: string;
  steps: number;
  seconds: number;
}

function countOf(option: string, given: string): number {
  if (!/^[1-9]\d*$/.test(given.trim()))
    throw new Error(`--${option} takes a whole number above 0, not "${given}"`);
  return Number(given);
}

async function startEndpoints(
  children: Children,
  exchanges: Exchange[],
  site: string,
  mostSteps: number,
): Promise<Endpoints> {
  const { settings: own } = readSettings();
  const settings = namesModel(own) ? own : await serveLocalModel(children);
  const { MODEL_PROVIDER, MODEL_BASE_URL = "", MODEL_NAME = "", MODEL_API_KEY, MODEL_OPTIONS } = settings;
  if (!/^openai[-_]chat$/i.test(MODEL_PROVIDER?.trim() ?? "") || !URL.canParse(MODEL_BASE_URL))
    throw new Error(
      "page-agent speaks only Chat Completions, so set MODEL_PROVIDER=openai-chat and MODEL_BASE_URL",
    );
  const baseUrl = await record(MODEL_BASE_URL.trim().replace(/\/+$/, ""), exchanges);
  const model = Object.entries(settings).filter(([name]) => name.startsWith("MODEL_"));
  // A thread's title is no part of a task, so it is asked for where no model answers.
  const untitled = {
    MODEL_TITLE_PROVIDER: "openai-chat",
    MODEL_TITLE_NAME: "none",
    MODEL_TITLE_BASE_URL: site,
  };
  const steps = `${mostSteps + 1}`;
  const vars = {
    ...Object.fromEntries(model),
    ...untitled,
    MODEL_BASE_URL: baseUrl,
    MAX_STEPS: steps,
    AUTH: "none",
  };
  return {
    worker: (await startWorker({ vars })).url,
    model: { baseUrl, name: MODEL_NAME, key: MODEL_API_KEY, options: JSON.parse(MODEL_OPTIONS || "{}") },
  };
}

/** It ends at the task's reward, when the agent stops, or when it asks the model once too often. */
async function play(
  episode: Episode,
  agent: Working,
  requests: Requests,
  mostSteps: number,
): Promise<Played> {
  const deadline = Date.now() + EPISODE_MS;
  while (
    requests.length <= mostSteps &&
    Date.now() < deadline &&
    !(await episode.ending()) &&
    !(await agent.attend())
  )
    await sleep(POLL_MS);
  // What an agent says after the reward is not waited for, and is not counted.
  const { reward, at = Date.now() } = (await episode.ending()) ?? {};
  const used = requests.before(at);
  const played = {
    reward: used.length <= mostSteps ? reward : undefined,
    exchanges: used.slice(0, mostSteps),
  };
  await agent.stop();
  await sleep(STOP_MS);
  await episode.page.context().close();
  return played;
}

function totals(results: Result[]): Record<string, number | string> {
  const sum = (count: (result: Result) => number): number =>
    results.reduce((all, one) => all + count(one), 0);
  return {
    done: `${sum(({ reward }) => Number(reward === 1))} of ${results.length}`,
    wrong: sum(({ reward }) => Number(reward !== undefined && reward < 1)),
    steps: sum(({ steps }) => steps),
    "tokens in": sum(({ tokensIn }) => tokensIn),
    "tokens out": sum(({ tokensOut }) => tokensOut),
    minutes: Math.round(sum(({ seconds }) => seconds) / 60),
  };
}

async function run(children: Children): Promise<void> {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: text, seeds: text, steps: text, out: text, again: flag, list: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  const { MINIWOB_PAGES: pages = "", PAGE_AGENT_SCRIPT: pageAgent = "" } = process.env;
  const [all, words] = [
    tasksIn(pages),
    positionals.flatMap((word) => word.toLowerCase().split(/[\s,]+/)).filter(Boolean),
  ];
  const unknown = words.find((word) => !all.some((task) => task.includes(word)));
  if (unknown) throw new Error(`no task has "${unknown}" in its name; --list prints them`);
  const tasks = all.filter((task) => words.length === 0 || words.some((word) => task.includes(word)));
  if (values.list) return console.log(tasks.join("\n"));
  const contenders = values.only ? [values.only.trim().toLowerCase()] : Object.keys(CONTENDERS);
  if (!contenders.every((name) => Object.hasOwn(CONTENDERS, name)))
    throw new Error(`--only takes ${Object.keys(CONTENDERS).join(" or ")}, not "${values.only}"`);
  const [seeds, mostSteps] = [countOf("seeds", values.seeds ?? "1"), countOf("steps", values.steps ?? "8")];

  const folder = resolve(values.out ?? join(ROOT, "test-results/miniwob"));
  const fileOf = ({ contender, task, seed }: Run): string =>
    join(folder, `${contender}.${task}.${seed}.json`);
  const read = (one: Run): Result => JSON.parse(readFileSync(fileOf(one), "utf8"));
  // One contender at a time, so that a model's cache serves each as it would in use.
  const runs = contenders.flatMap((contender) =>
    tasks.flatMap((task) => Array.from({ length: seeds }, (_, at) => ({ contender, task, seed: at + 1 }))),
  );
  const due = runs.filter((one) => values.again || !existsSync(fileOf(one)));
  if (due.length > 0) {
    const exchanges = new Requests();
    const scripts = { [PANEL_PATH]: await panelScript(), [PAGE_AGENT_PATH]: readFileSync(pageAgent, "utf8") };
    const site = await servePages(pages, scripts);
    const endpoints = await startEndpoints(children, exchanges, site, mostSteps);
    const model = endpoints.model.name;
    const kept = runs.filter((one) => !due.includes(one)).map(read);
    const other = kept.find((one) => one.model !== model || one.mostSteps !== mostSteps);
    if (other)
      throw new Error(
        `${folder} holds results of ${other.model} in ${other.mostSteps} steps; add --again, or name another --out`,
      );
    const browser = await launchChromium();
    mkdirSync(folder, { recursive: true });
    console.log(`Running ${due.length} episodes on ${model}. Results go to ${folder}`);
    for (const one of due) {
      const episode = await startEpisode(browser, site, one.task, one.seed);
      const started = Date.now();
      exchanges.length = 0;
      const agent = await (CONTENDERS[one.contender] as Contender)(episode, endpoints);
      const played = await play(episode, agent, exchanges, mostSteps);
      const [{ reward }, steps] = [played, played.exchanges.length];
      if (!played.exchanges.some(({ status }) => status === 200))
        throw new Error(
          `${one.contender} had no answer from the model in ${one.task}: ${played.exchanges[0]?.response ?? "it asked nothing"}`,
        );
      const seconds = Math.round((Date.now() - started) / 1000);
      const { instruction } = episode;
      const result: Result = {
        ...one,
        model,
        mostSteps,
        instruction,
        steps,
        seconds,
        ...tokensOf(played.exchanges),
        ...played,
      };
      writeFileSync(fileOf(one), JSON.stringify(result, null, 1));
      const verdict = reward === 1 ? "done      " : reward === undefined ? "unfinished" : "wrong     ";
      console.log(
        `${verdict} ${one.contender} ${one.task} ${one.seed} (${steps} steps, ${result.tokensIn + result.tokensOut} tokens, ${seconds} s)`,
      );
    }
  }
  console.table(
    Object.fromEntries(
      contenders.map((name) => [name, totals(runs.filter(({ contender }) => contender === name).map(read))]),
    ),
  );
}

const children = new Children();
await run(children).then(
  () => children.stop(),
  (error: Error) => children.stop(error.message),
);
