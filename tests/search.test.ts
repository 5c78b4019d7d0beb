// What `search` finds, and which routes and tools a conversation is given.

import { expect, test } from "vitest";
import { stateOf } from "../client-js/src/lending/app.ts";
import { catalogOf } from "../client-js/src/lending/catalog.ts";
import { PassageIndex } from "../client-js/src/lending/help/passages.ts";
import { termsIn } from "../client-js/src/lending/help/terms.ts";
import { appAt } from "./app.ts";
import { bigApp } from "./big-app.ts";

const said = (...texts: string[]): any[] =>
  texts.map((text) => ({ role: "user", parts: [{ type: "text", text }] }));

/** Model-written. The first two are the help, the third asks for the second, and the fourth for neither. */
test.for([
  [
    "en",
    "Invite people to a team.",
    "Cancelling orders over Wi-Fi.",
    "how do I cancel an ordr on wifi",
    "how do I print orders in colour",
  ],
  [
    "de",
    "Personen ins Team einladen.",
    "Bestellungen löschen.",
    "Wie kann ich eine Bestellung loschen?",
    "Wie kann ich Rechnungen drucken?",
  ],
  [
    "es",
    "Invitar personas al equipo.",
    "Cancelación de pedidos.",
    "¿Cómo puedo cancelar un pedido?",
    "¿Cómo imprimo una factura?",
  ],
  [
    "fr",
    "Inviter des personnes.",
    "L’annulation des commandes.",
    "Comment annuler une commande ?",
    "Comment imprimer l'étiquette ?",
  ],
  [
    "pl",
    "Zapraszanie osób.",
    "Anulowanie zamówienia.",
    "Jak anulować zamówienie?",
    "Jak wydrukować fakturę?",
  ],
  [
    "ja",
    "チームにメンバーを招待します。",
    "注文を取り消すには、ボタンを押します。",
    "注文の取り消しはどうすればいいですか？",
    "請求書を印刷するには？",
  ],
  ["zh", "邀请成员加入团队。", "要取消订单，请点击按钮。", "我怎么取消订单？", "如何打印发票？"],
  [
    "ko",
    "팀에 구성원을 초대합니다.",
    "주문을 취소하려면 버튼을 누르세요.",
    "주문 취소는 어떻게 하나요?",
    "송장을 인쇄하려면?",
  ],
  ["th", "เชิญสมาชิกเข้าทีม", "กดปุ่มเพื่อยกเลิกคำสั่งซื้อ", "ยกเลิกคำสั่งซื้ออย่างไร", "พิมพ์ใบแจ้งหนี้"],
] as const)(
  "in %s, a question finds its page, and another finds none",
  async ([language, other, text, asked, unanswered]) => {
    const index = new PassageIndex(await termsIn(language));
    for (const title of [other, text])
      Array.from(index.add({ url: "/", title, about: "", passages: [{ heading: "", text: title }] }));
    expect([
      index.search(asked).map(({ title }) => title),
      index.search(unanswered),
      index.search("?"),
    ]).toEqual([[text], [], []]);
  },
);

test("an app with no help, few routes and no declared actions has no search", async () => {
  const state = stateOf(appAt("/", { help: [] }).app);
  await state.features.prepare([]);
  expect(state.toolNames).not.toContain("search");
});

test("an action that another page declares leads to that page", async () => {
  const state = stateOf(bigApp({}).app);
  await state.features.prepare([]);
  const search = (query: unknown) => state.featureTool("search")?.run({ input: { query } } as never);
  expect(Object(await search("where do I download a spreadsheet?")).told).toMatch(
    /^Pages of the app:\n- \/reports "Reports. Figures by month." Its actions: "Download a spreadsheet"$/,
  );
  await expect(search(" ")).rejects.toThrow("`query` must be");
});

test("of many routes the catalog has the shallowest, and a long conversation keeps few others", async () => {
  const state = stateOf(bigApp({ routes: 500 }).app);
  const { routes } = catalogOf(state.router);
  expect([routes.length, routes[0]?.path]).toEqual([20, "/reports"]);
  const asked = ["legal", "fleet", "payroll"].flatMap((area) =>
    ["audit", "badge", "site"].map((thing) => `Add a new ${area} ${thing}`),
  );
  await state.features.prepare(said(...asked));
  const paths = state.page().view.routes?.map(({ path }) => path);
  expect(paths).toContain("/payroll/sites/new");
  expect(paths?.length).toBeLessThanOrEqual(15);
});

test("of many tools, those found stay in their order, also for a page that has just loaded", async () => {
  const namesAfter = async (state: ReturnType<typeof stateOf>, ...texts: string[]) => {
    await state.features.prepare(said(...texts));
    return Object.keys(state.specs());
  };
  const lookups = [{ name: "weather", description: "The forecast.", run() {} }];
  const [one, other] = [0, 1].map(() => stateOf(bigApp({ tools: 300, lookups }).app)) as any[];
  const texts = ["Archive the pallet", "Use the selected one", "Lock the survey"];
  const [first, second, third] = [
    await namesAfter(one, ...texts.slice(0, 1)),
    await namesAfter(one, ...texts.slice(0, 2)),
    await namesAfter(one, ...texts),
  ];
  expect(first.slice(0, 3)).toEqual(["search", "weather", "archive-pallet"]);
  expect([second, third.slice(0, first.length), third[first.length]]).toEqual([first, first, "lock-survey"]);
  expect(await namesAfter(other, ...texts)).toEqual(third);
});

test("a session's own tools are chosen among too", async () => {
  const state = stateOf(bigApp({ tools: 2 }).app);
  const names = ["feed-zebra", ...Array.from({ length: 200 }, (_, at) => `job-${at}`)];
  const hosts = Object.fromEntries(names.map((name) => [name, { parameters: {} }]));
  state.specs(hosts);
  await state.features.prepare(said("Please feed the zebras"));
  expect(Object.keys(state.specs(hosts))).toEqual(["search", "close-ticket", "reopen-ticket", "feed-zebra"]);
});
