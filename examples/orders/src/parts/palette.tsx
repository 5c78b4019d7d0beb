// The command palette. It lists the same actions that the assistant gets as tools.

import { useNavigate } from "@tanstack/react-router";
import { Command as Menu } from "cmdk";
import { type Found, LendhandError } from "lendhand";
import { type Command, useActions } from "lendhand/react";
import { type ReactNode, useEffect, useState } from "react";
import { notify } from "./notices.tsx";

/** Choosing an action, typing its one argument, or looking at what it found. */
type Step = { action?: Command; found?: Found["items"]; isWrong?: true };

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
      if (!(error instanceof LendhandError && error.code === "invalid-input"))
        return notify((error as Error).message);
      // The schema's own words are for the model. What was typed stays, to be put right.
      setStep({ action, isWrong: true });
      setText(text);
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
  const { action, found, isWrong } = step ?? {};
  const argument = argumentOf(action) ?? "";
  const choices: string[] | undefined = Object(action?.input?.properties)[argument]?.enum;

  return (
    <>
      <button type="button" className="palette-button" onClick={() => show({})}>
        Commands <kbd>Ctrl K</kbd>
      </button>
      <Menu.Dialog
        open={!!step}
        onOpenChange={() => show()}
        label="Commands"
        shouldFilter={!action || !!choices}
      >
        <Menu.Input value={text} onValueChange={setText} placeholder={argument || "Type a command"} />
        {isWrong && (
          <p role="alert">
            {text.trim() ? `That ${argument} cannot be used here.` : `Type a ${argument} first.`}
          </p>
        )}
        <Menu.List>
          <Menu.Empty>Nothing found.</Menu.Empty>
          {action &&
            choices?.map((choice) => item(choice, choice, () => run(action, { [argument]: choice })))}
          {action && !choices && item("run", action.title, () => run(action, { [argument]: text.trim() }))}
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
