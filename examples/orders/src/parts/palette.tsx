// The command palette. It lists the same actions that the assistant gets as tools.

import { useNavigate } from "@tanstack/react-router";
import { Command as Menu } from "cmdk";
import type { Found } from "lendhand";
import { type Command, useActions } from "lendhand/react";
import { type ReactNode, useEffect, useState } from "react";
import { notify } from "./notices.tsx";

/** Choosing an action, typing its one argument, or looking at what it found. */
type Step = { action?: Command; found?: Found["items"] };

export function Palette({ pages }: { pages: readonly (readonly [string, string])[] }): ReactNode {
  const [step, setStep] = useState<Step>();
  const [text, setText] = useState("");
  const actions = useActions();
  const navigate = useNavigate();
  const show = (next?: Step): void => {
    setStep(next);
    setText("");
  };
  useEffect(() => {
    const open = (event: KeyboardEvent): void => {
      if (event.key.toLowerCase() !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setStep((current) => (current ? undefined : {}));
    };
    addEventListener("keydown", open);
    return () => removeEventListener("keydown", open);
  }, []);

  async function run(action: Command, input?: object): Promise<void> {
    show();
    try {
      const outcome = await action.run(input);
      const found = "result" in outcome && (outcome.result as Found | undefined)?.items;
      if (found) show({ found });
    } catch (error) {
      notify((error as Error).message);
    }
  }
  const go = (to: string): void => {
    show();
    void navigate({ to });
  };
  const argumentOf = (action?: Command): string | undefined =>
    Object.keys(action?.input?.properties ?? {})[0];
  const item = (key: string, title: string, select: () => void): ReactNode => (
    <Menu.Item key={key} onSelect={select}>
      {title}
    </Menu.Item>
  );
  const { action, found } = step ?? {};
  const argument = argumentOf(action);

  return (
    <>
      <button type="button" className="palette-button" onClick={() => show({})}>
        Commands <kbd>Ctrl K</kbd>
      </button>
      <Menu.Dialog open={!!step} onOpenChange={() => show()} label="Commands" shouldFilter={!action}>
        <Menu.Input value={text} onValueChange={setText} placeholder={argument ?? "Type a command"} />
        <Menu.List>
          <Menu.Empty>Nothing found.</Menu.Empty>
          {action && argument && item("run", action.title, () => run(action, { [argument]: text.trim() }))}
          {found?.map(({ id = "", label }) => item(id, label, () => go(`/customers/${id}`)))}
          {!action && !found && (
            <>
              <Menu.Group heading="Actions">
                {actions.map((one) =>
                  item(one.name, one.title, () => (argumentOf(one) ? show({ action: one }) : run(one))),
                )}
              </Menu.Group>
              <Menu.Group heading="Go to">
                {pages.map(([to, title]) => item(to, title, () => go(to)))}
              </Menu.Group>
            </>
          )}
        </Menu.List>
      </Menu.Dialog>
    </>
  );
}
