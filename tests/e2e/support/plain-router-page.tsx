// Runs in Chromium: an app with a declarative router, a lazy page behind a fallback and a plain form.

import { anyRouter, createApp } from "lendhand";
import { AppProvider, useAction, useActions } from "lendhand/react";
import { useLentForm } from "lendhand/react-hook-form";
import { useReactRouter } from "lendhand/react-router";
import { testAssistant } from "lendhand/testing";
import { lazy, Suspense, useState } from "react";
import { createRoot } from "react-dom/client";
import { useForm } from "react-hook-form";
import { BrowserRouter, Navigate, Route, Routes, useNavigate } from "react-router";

const test = globalThis as any;
const routes = ["/", "/slow", "/form", "/old"].map((path) => ({ path, title: path, purpose: "" }));

function Tool({ name }: { name: string }) {
  useAction({ name, title: name, confirm: false, run: () => name });
  return <h1>{name}</h1>;
}
const Slow = lazy(
  () => new Promise<any>((done) => setTimeout(done, 700, { default: () => <Tool name="slow" /> })),
);

function Form() {
  const form = useForm<any>();
  useLentForm(form, { title: "Sign-up" });
  const { register } = form;
  return (
    <form onSubmit={form.handleSubmit(() => {})}>
      <label>
        Name <input {...register("who.name", { required: "Say who." })} />
      </label>
      <input aria-label="PIN" type="password" {...register("pin")} />
      <input aria-label="Born" type="date" {...register("born")} />
      <input aria-label="News" type="checkbox" {...register("news")} />
      <input aria-label="Fixed" readOnly {...register("fixed")} />
      {["tea", "coffee"].map((drink) => (
        <input key={drink} aria-label={drink} type="radio" value={drink} {...register("drink")} />
      ))}
      <select aria-label="Size" {...register("size")}>
        <option value="s">Small</option>
        <option value="l">Large</option>
      </select>
      <button type="submit">Save</button>
      <output>
        {useActions()
          .map(({ name }) => name)
          .join()}
      </output>
    </form>
  );
}

function Shell() {
  const [own, navigate] = [useReactRouter(routes), useNavigate()];
  const router = location.search.includes("any")
    ? anyRouter({ routes, go: (to) => void setTimeout(navigate, 100, to) })
    : own;
  const [app] = useState(() => createApp({ router }));
  test.assistant ??= testAssistant(app);
  return (
    <AppProvider app={app}>
      <Routes>
        <Route path="/" element={<Tool name="home" />} />
        <Route path="/old" element={<Navigate to="/form" replace />} />
        <Route path="/form" element={<Form />} />
        <Route
          path="/slow"
          element={
            <Suspense fallback="Loading">
              <Slow />
            </Suspense>
          }
        />
      </Routes>
    </AppProvider>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <BrowserRouter>
    <Shell />
  </BrowserRouter>,
);
