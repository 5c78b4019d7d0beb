// Defines <lendhand-panel>.

import type { PanelFeedback } from "./conversation.ts";
import { LendhandPanel } from "./element.ts";

export type { PanelLabels } from "../cards/labels.ts";
export { LendhandPanel, type PanelFeedback };

if (!customElements.get("lendhand-panel")) customElements.define("lendhand-panel", LendhandPanel);

type Properties = Partial<
  Pick<
    LendhandPanel,
    "url" | "user" | "credentials" | "help" | "open" | "mode" | "theme" | "client" | "labels"
  >
>;

interface Events {
  "lendhand-feedback": CustomEvent<PanelFeedback>;
  "lendhand-toggle": CustomEvent<{ open: boolean }>;
}

declare global {
  interface HTMLElementTagNameMap {
    "lendhand-panel": LendhandPanel;
  }
  interface GlobalEventHandlersEventMap extends Events {}

  // A host that has no React never reads this, so it needs none of React's types.
  namespace React.JSX {
    interface IntrinsicElements {
      "lendhand-panel": Properties & {
        [Name in keyof Events as `on${Name}`]?: (event: Events[Name]) => void;
      } & {
        ref?: { current: LendhandPanel | null } | ((panel: LendhandPanel | null) => void);
        key?: string | number;
        "lend-page"?: boolean | "";
        id?: string;
        className?: string;
        dir?: string;
        lang?: string;
        style?: object;
        children?: unknown;
      };
    }
  }
}
