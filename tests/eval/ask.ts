// What scripts/local-model runs.

import { Children } from "../../scripts/lib/children.ts";
import { Example } from "./example.ts";
import { Person } from "./person.ts";

const QUESTIONS = process.env.ASK
  ? [process.env.ASK]
  : ["Open the orders page", "Show late orders", "Draft me an alert for orders more than 3 days late"];

async function run(children: Children): Promise<void> {
  const example = await Example.start(children, { local: true });
  for (const question of QUESTIONS) {
    const person = await Person.open(example.browser, `${example.url}/alerts`);
    const { shown } = await person.say(question, "Decline");
    console.log(`\n> ${question}\n${shown}\nThe page is ${person.page.url()}\n`);
    await person.leave();
  }
}

const children = new Children();
await run(children).then(
  () => children.stop(),
  (error: Error) => children.stop(error.message),
);
