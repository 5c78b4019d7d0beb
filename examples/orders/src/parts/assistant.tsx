import type { Lendhand } from "lendhand";
import "lendhand/panel";
import type { ReactNode } from "react";

/** On a phone the panel covers the page, so there it starts closed. */
const HAS_ROOM = matchMedia("(min-width: 901px) and (min-height: 481px)").matches;

export function Assistant({ client }: { client: Lendhand }): ReactNode {
  return (
    <lendhand-panel client={client} mode={HAS_ROOM ? "docked" : "floating"} open={HAS_ROOM}>
      {import.meta.env.VITE_SCRIPTED_MODEL === "true" && (
        <p className="scripted" role="note">
          Scripted model: fixed rules, not an AI. It knows the suggested questions.
        </p>
      )}
    </lendhand-panel>
  );
}
