// Runs in Chromium: a Vue app on vue-router, with a page that is kept alive and one that loads late.

import { createApp, createLendhand } from "lendhand";
import "lendhand/panel";
import { lendhand, useAction, useActions, useFilters, usePublishMeta, vueRouter } from "lendhand/vue";
import { createApp as createVueApp, defineComponent, h, KeepAlive, ref } from "vue";
import { createRouter, createWebHistory, RouterLink, RouterView, useRoute, useRouter } from "vue-router";
import { z } from "zod";

const Tasks = defineComponent(() => {
  const [tasks, route, { push }] = [ref(["Water"]), useRoute(), useRouter()];
  const schema = z.object({ q: z.string().optional() });
  const shown = () => tasks.value.filter((text) => text.includes(`${route.query.q ?? ""}`));
  usePublishMeta("tasks", shown);
  useFilters(() => ({ schema, values: route.query, apply: (query) => push({ query }) }));
  useAction({
    name: "add-task",
    title: "Add a task",
    input: z.object({ text: z.string() }),
    run: ({ text }) => void tasks.value.push(text),
  });
  return () => h("main", shown().join());
});

const Task = defineComponent(() => {
  const route = useRoute();
  useAction({ name: "close-task", title: "Close", confirm: false, run: () => route.params.id });
  return () => h("main", `Task ${route.params.id}`);
});

const view = (title: string) => ({ view: { title, purpose: "" } });
const router = createRouter({
  history: createWebHistory("/app/"),
  routes: [
    { path: "/", component: Tasks, meta: view("Tasks") },
    {
      path: "/tasks/:id(\\d+)",
      component: () => new Promise((done) => setTimeout(done, 400, Task)),
      meta: view("Task"),
    },
  ],
});
const app = createApp({ router: vueRouter(router) });
const client = createLendhand({ app, url: (globalThis as any).WORKER, user: "me" });

const Root = defineComponent(() => {
  const commands = useActions();
  return () => [
    h(RouterLink, { to: "/" }, () => "All tasks"),
    h("output", commands.value.map(({ name }) => name).join()),
    h(RouterView, ({ Component }: any) => h(KeepAlive, Component && h(Component))),
    h("lendhand-panel", { ".client": client, open: true }),
  ];
});
createVueApp(Root).use(router).use(lendhand, app).mount("#root");
