// Runs in Chromium: an app with no router library, whose one form is made generatable by one declaration.

import { createApp, createLendhand, declareDraft } from "lendhand";
import {
  AppProvider,
  PayloadCard,
  useDraft,
  useLendhandChat,
  usePublishMeta,
  useRevised,
} from "lendhand/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { z } from "zod";

const RECIPE = declareDraft({
  name: "recipe",
  title: "Recipe",
  description: "A recipe.",
  input: z.object({
    name: z.string(),
    steps: z.array(z.object({ uses: z.string().meta({ format: "query" }) })),
  }),
  label: (recipe) => recipe.name,
  open: { to: "/new" },
});

const settings = Object.fromEntries(new URLSearchParams(location.search));
const place = { to: "/", show: (_: string) => {} };
const app = createApp({
  router: {
    routes: () => [],
    location: () => ({ to: place.to }),
    go: async ({ to }) => place.show(Object.assign(place, { to }).to),
    isBusy: () => false,
    subscribe: () => () => {},
  },
});
const client = createLendhand({
  app,
  url: settings.worker,
  user: "cook",
  transport: settings.transport as "http" | undefined,
  token: () => settings.token,
});

function Form() {
  return <output>{JSON.stringify(useDraft(RECIPE)?.value)}</output>;
}

function Page() {
  const [to, show] = useState("/");
  const [menu, setMenu] = useState({ kind: "menu", baseRevision: "r1", dishes: ["soup"] });
  place.show = show;
  usePublishMeta("proposal", menu);
  useRevised("menu", setMenu);
  const chat = useLendhandChat(client, { thread: settings.thread });
  return (
    <form action={(form) => void chat.sendMessage({ text: String(form.get("text")) })}>
      <h1>{menu.dishes.join()}</h1>
      {to === "/new" && <Form />}
      <PayloadCard data={UNKNOWN} />
      <PayloadCard data={NEWER} />
      {chat.messages.map(({ id, parts }) => (
        <article key={id}>
          {parts.map((part: any) =>
            part.type === "data-payload" ? <PayloadCard key={part.id} data={part.data} /> : part.text,
          )}
        </article>
      ))}
      <input aria-label="Message" name="text" />
      <button type="submit" disabled={!chat.isLoaded}>
        Send
      </button>
      <button type="button" onClick={chat.stop}>
        Stop
      </button>
    </form>
  );
}

const UNKNOWN = { kind: "hologram", v: 1, value: {} };
const NEWER = { kind: "recipe", v: 2, value: { name: "From the future", steps: [] } };

createRoot(document.getElementById("root") as HTMLElement).render(
  <AppProvider app={app}>
    <Page />
  </AppProvider>,
);
