// `point`, on plain pages that the panel lends, and in an app that declares its routes.

import { expect } from "vitest";
import { serveHelp } from "./support/help.ts";
import { call, eventually, say, test } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import { type Context, panelScript, picture } from "./support/panel.ts";

const HOME = `<h1>Home</h1><a href="/settings.html">Settings</a><div style="height: 2000px"></div>
  <p id="foot"><button onclick="pressed.push('Export')">Export</button></p><div style="height: 2000px"></div>`;
const SETTINGS = `<h1>Settings</h1><button onclick="team.showModal()">Invite</button>
  <dialog id="team" aria-label="Team"><label>Email <input name="email"></label> <button onclick="pressed.push('Send')">Send it</button></dialog>`;

async function open({ rig, onTestFinished }: Context, size = { width: 1100, height: 700 }) {
  const [worker, script, tab] = [await rig.worker(), await panelScript(), await rig.tab()];
  const html = (body: string) => `<!doctype html><html lang="en"><title>App</title><meta charset="utf-8">
    <meta name="viewport" content="width=device-width"><script>pressed = []</script><script type="module" src="/panel.js"></script>
    <main>${body}</main><lendhand-panel url="${worker.url}" user="ann" lend-page help="/export.md"></lendhand-panel>`;
  const site = await serveHelp({
    "/home.html": html(HOME),
    "/settings.html": html(SETTINGS),
    "/export.md": "# Exporting\n\nPress Export, at the foot of the home page.",
    "/panel.js": (response) => response.writeHead(200, { "content-type": "text/javascript" }).end(script),
  });
  onTestFinished(site.close);
  await tab.page.setViewportSize(size);
  await tab.page.goto(`${site.url}/home.html`);
  await tab.press("Open the assistant");
  const pointed = tab.page.locator("[data-lendhand-pointed]");
  const note = tab.page.locator(".lendhand-pointer").getByRole("status");
  return {
    ...tab,
    pointed,
    note,
    pressed: () => tab.page.evaluate("pressed"),
    says: (text: string) => note.filter({ hasText: text }).waitFor(),
    /** Waits until the control is on screen with nothing over it, and the ring is around it. */
    isRinged: () =>
      eventually(async () => {
        const [inner, outer] = [
          await pointed.boundingBox(),
          await tab.page.locator("[part=ring]").boundingBox(),
        ];
        const isOnTop = await pointed.evaluate((one) => {
          const { x, y, width, height } = one.getBoundingClientRect();
          return document.elementFromPoint(x + width / 2, y + height / 2) === one;
        });
        expect([isOnTop, Math.round((inner?.y ?? 0) - (outer?.y ?? 0))]).toEqual([true, 6]);
      }),
  };
}

test("it rings a control from the help, presses nothing, outlasts a redraw, and goes at Escape", async ({
  rig,
  onTestFinished,
}) => {
  const text = "Press <b>this</b>.";
  const script = rig.script(
    call("search", { query: "export" }),
    call("point", { control: "Import" }),
    call("point", { control: "export", text }),
    say("There."),
  );
  const app = await open({ rig, onTestFinished });
  await app.say(script.opening("Where do I export?"));
  await app.sees("There.");
  expect(script.requests[3]?.texts("tool")).toEqual([
    expect.stringContaining("at the foot of the home page"),
    expect.stringContaining('Nothing on this page is called "Import"'),
    expect.stringContaining("Nothing was pressed"),
  ]);
  expect(script.requests[3]?.page).not.toContain("this");
  await app.page.getByRole("log").getByText("Pointed at “Export”").waitFor();
  await app.says(`Pointed at “Export”. ${text}`);
  await app.isRinged();
  await picture(app.page, "point");

  await app.page.evaluate('foot.innerHTML = "<button>Export</button>"');
  await app.isRinged();
  await app.page.getByLabel("Message", { exact: true }).press("Escape");
  expect([await app.pointed.count(), await app.note.count(), await app.pressed()]).toEqual([0, 0, []]);
  expect(await app.page.getByRole("log").isVisible()).toBe(true);
  expect(await app.page.locator("#foot").innerHTML()).toBe("<button>Export</button>");
});

test("it leads onto a new page and into a dialog as the person works, and says what it cannot find", async ({
  rig,
  onTestFinished,
}) => {
  const next = [
    { control: "Invite" },
    { control: "Email", text: "Type their address." },
    { control: "Send it" },
    { control: "Done" },
  ];
  const script = rig.script(
    call("point", { control: "Settings", text: "Open this.", next }),
    say("Follow the ring."),
  );
  const app = await open({ rig, onTestFinished });
  await app.say(script.opening());
  await app.sees("Follow the ring.");
  await app.says("Step 1 of 5");
  await app.page.evaluate('document.querySelector("lendhand-panel").open = false');
  await app.pointed.click();
  await app.says("Step 2 of 5");
  await app.pointed.click();
  await app.says("Type their address.");
  await app.isRinged();
  await picture(app.page, "point-dialog");
  await app.pointed.fill("bo@example.test");
  await app.page.keyboard.press("Tab");
  await app.says("Step 4 of 5");
  expect(await app.pressed()).toEqual([]);
  await app.pointed.click();
  await app.says("Look for “Done”.");
  await app.page.keyboard.press("Escape");
  expect([await app.note.count(), await app.page.locator("#team").isVisible(), await app.pressed()]).toEqual([
    0,
    true,
    ["Send"],
  ]);
  expect(await app.page.evaluate('sessionStorage.getItem("lendhand:tour")')).toBeNull();
});

test("on a phone with reduced motion the panel gives way, nothing moves, and a key reaches the control", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(
    call("point", { control: "Export", text: "It saves a file. ".repeat(30) }),
    say("There."),
  );
  const app = await open({ rig, onTestFinished }, { width: 360, height: 640 });
  await app.page.emulateMedia({ reducedMotion: "reduce" });
  await app.page.evaluate(
    'scrolls = new Set(); addEventListener("scroll", () => scrollY && scrolls.add(scrollY))',
  );
  await app.say(script.opening());
  await app.isRinged();
  await picture(app.page, "point-phone");
  const animations = await app.page.locator("[part=ring]").evaluate((ring) => ring.getAnimations().length);
  expect([animations, await app.page.evaluate("scrolls.size")]).toEqual([0, 1]);
  // While a call runs, the panel takes back a focus that was not moved with Tab.
  await script.request(1);
  await app.page.getByRole("button", { name: "Go to “Export”" }).press("Enter");
  expect(await app.pressed()).toEqual([]);
  await app.page.keyboard.press("Enter");
  expect([await app.pressed(), await app.pointed.count()]).toEqual([["Export"], 0]);
  await app.press("Open the assistant");
  await app.sees("There.");
  expect(script.requests[1]?.texts("tool")[0]).toContain("Nothing was pressed");
});

test("it leads through an app that declares its routes", async ({ rig }) => {
  const script = rig.script(
    call("point", {
      control: "Alerts",
      text: "Open the alerts.",
      next: [{ control: "New alert", text: "Start one here." }],
    }),
    say("Follow the ring."),
  );
  const app = await openOrders(rig, "/orders", { VITE_LEND_PAGE: "true" });
  await app.say(script.opening());
  await app.sees("Follow the ring.");
  const pointed = app.page.locator("[data-lendhand-pointed]");
  await pointed.click();
  await pointed.filter({ hasText: "New alert" }).waitFor();
  await app.page.getByText("Step 2 of 2").waitFor();
  await picture(app.page, "point-orders");
  expect(app.address()).toBe("/alerts");
  await app.page.goBack();
  await app.page.locator(".lendhand-pointer").waitFor({ state: "detached" });
});
