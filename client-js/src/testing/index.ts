// For a host's own tests: what its app lends, and calls to it, with no Worker and no model.

import { snapshot } from "../base/json.ts";
import { stateOf } from "../lending/app.ts";
import type { App } from "../lending/declared.ts";
import { type Inventory, inventoryOf } from "../lending/inventory.ts";
import { askingBy, type Confirm } from "../lending/questions.ts";
import { Visit } from "../lending/visit.ts";
import { outcomeOf } from "../storage/outcome.ts";

export type { Inventory };

export interface CallOutcome {
  outcome: "done" | "declined" | "refused" | "failed";
  /** What the action or look-up returned, or what another tool told, as the model gets it. */
  result?: unknown;
  /** Why it was refused or failed. */
  error?: string;
  /** The questions that the person was asked. */
  asked: string[];
}

export interface TestAssistant {
  /** Waits for the page to settle, and gives what it lends. Calls are then pinned to this page. */
  look(): Promise<Inventory>;
  /** Makes a call as the model would. A confirm card is declined, unless `confirm` says otherwise. */
  call(name: string, input?: unknown, options?: { confirm?: boolean | Confirm }): Promise<CallOutcome>;
}

export function testAssistant(app: App): TestAssistant {
  const state = stateOf(app);
  let shown: string | undefined;
  async function look(): Promise<Inventory> {
    await state.settling.settled();
    await state.features.prepare([]);
    const screen = state.screen();
    state.show(screen);
    shown = state.pin();
    return inventoryOf(state, screen);
  }
  return {
    look,
    async call(name, input = {}, { confirm = false } = {}) {
      if (shown === undefined) await look();
      const [visit, asked] = [new Visit(state, shown ?? ""), [] as string[]];
      const ask: Confirm = (question) => {
        asked.push(question);
        return typeof confirm === "function" ? confirm(question) : confirm;
      };
      const absent = {
        error: `"${name}" is not lent here. These are: ${state.toolNames.join(", ")}.`,
        refused: true,
      };
      try {
        const call = { id: name, name, input: snapshot(input) };
        const answer = visit.has(name)
          ? await visit.run(call, askingBy(ask), () => true)
          : (visit.refusal() ?? absent);
        const { error, told, result = told } = Object(answer);
        return { outcome: outcomeOf({ output: answer }) as CallOutcome["outcome"], result, error, asked };
      } finally {
        shown = visit.reached;
        visit.end();
      }
    },
  };
}
