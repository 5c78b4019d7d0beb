// The two agents, each as a page's owner would add it, with its own defaults.

import { randomUUID } from "node:crypto";
import type { Episode } from "./stage.ts";

export const PANEL_PATH = "/lendhand-panel.js";
export const PAGE_AGENT_PATH = "/page-agent.js";

export interface Endpoints {
  worker: string;
  /** The model, with the key and the options that the Worker gives it. */
  model: { baseUrl: string; name: string; key?: string; options: object };
}

export interface Working {
  /** To be called now and again. Confirms any card, unread, and says whether the agent has stopped. */
  attend(): Promise<boolean>;
  /** Frees the model for the next episode. */
  stop(): Promise<unknown>;
}

/** Gives the agent the instruction. */
export type Contender = (episode: Episode, endpoints: Endpoints) => Promise<Working>;

const lendhand: Contender = async ({ page, instruction }, { worker }) => {
  const tag = `<lendhand-panel url="${worker}" user="${randomUUID()}" lend-page open></lendhand-panel>`;
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), tag);
  await page.addScriptTag({ url: PANEL_PATH, type: "module" });
  const panel = page.locator("lendhand-panel");
  const button = (name: string) => panel.getByRole("button", { name, exact: true });
  await panel.getByLabel("Message", { exact: true }).fill(instruction);
  await button("Send").click();
  await panel.getByRole("article").first().waitFor();
  // A card may have moved into a dialog of the page's.
  const confirm = page
    .locator(".lendhand-confirm")
    .getByRole("button", { name: "Confirm", exact: true })
    .first();
  let idle = 0;
  return {
    async attend() {
      const isAsking = (await confirm.count()) > 0;
      if (isAsking) await confirm.click();
      idle = isAsking || (await button("Stop").count()) > 0 ? 0 : idle + 1;
      return idle > 5;
    },
    stop: () => button("Stop").evaluateAll(([own]) => (own as HTMLElement | undefined)?.click()),
  };
};

const pageAgent: Contender = async ({ page, instruction }, { model }) => {
  // The model's server lets no page call it, so each request is passed on from here.
  await page.route("**/model/chat/completions", async (route) => {
    const response = await route
      .fetch({
        url: `${model.baseUrl}/chat/completions`,
        headers: {
          "content-type": "application/json",
          ...(model.key && { authorization: `Bearer ${model.key}` }),
        },
        postData: { ...route.request().postDataJSON(), ...model.options },
        timeout: 0,
      })
      .catch(() => undefined);
    await (response ? route.fulfill({ response }) : route.abort()).catch(() => {});
  });
  // Without `autoInit=false`, it starts by itself with its makers' model.
  await page.addScriptTag({ url: `${PAGE_AGENT_PATH}?autoInit=false` });
  await page.evaluate(`{
    // llama.cpp ignores a choice of tool by name, and honours "required", which is the same for its one tool.
    const settings = { baseURL: location.origin + "/model", language: "en-US", disableNamedToolChoice: true };
    // Its mask is an animation, which takes a whole core where there is no graphics card.
    globalThis.agent = new PageAgent({ ...settings, enableMask: false, model: ${JSON.stringify(model.name)} });
    // No one is there to answer a question.
    agent.onAskUser = undefined;
    void agent.execute(${JSON.stringify(instruction)}).finally(() => (globalThis.hasStopped = true));
  }`);
  return {
    attend: () => page.evaluate("globalThis.hasStopped === true"),
    stop: () => page.evaluate("void agent.stop()"),
  };
};

export const CONTENDERS: Record<string, Contender> = { lendhand, "page-agent": pageAgent };
