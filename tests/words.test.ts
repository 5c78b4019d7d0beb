// The days that a message names, and the names that stand for ids.

import { expect, test } from "vitest";
import { clock } from "../client-js/src/base/clock.ts";
import { withNames } from "../client-js/src/screen/names.ts";

const A_WEDNESDAY = new Date(2031, 2, 5, 12);

test.for([
  ["What came in since last Friday?", [-5, 2]],
  ["seit letztem FREITAG", [-5, 2]],
  ["desde el miercoles", [-7, 7]],
  ["先週の金曜日から", [-5, 2]],
  ["周五之前", [-5, 2]],
  ["Due tomorrow, not yesterday", [1, -1]],
  ["明日まで", [1]],
  ["The hierarchy of Mondaymondaymon, 12 (a+b", []],
] as const)("%s names the days %j from today", ([said, offsets]) => {
  expect(clock(said, A_WEDNESDAY).days?.map(({ offset }) => offset)).toEqual(offsets);
});

test("an id becomes its record's name, unless it could be another record's", () => {
  const queries = [
    {
      name: '["contacts"]',
      data: [
        { id: 1, first_name: "Ada", last_name: "King" },
        { id: "c_1", name: "Acme" },
      ],
    },
    {
      name: '["deals"]',
      data: {
        rows: [
          { id: 1, title: "Spring" },
          { id: 2, name: "(redacted)" },
        ],
      },
    },
  ];
  const input = { who: ["c_1"], dealId: 1, id: 1, companyId: 1, count: 1, deal_id: 2, text: "Hi" };
  expect(withNames(input, queries, "/contacts/:id")).toEqual({
    ...input,
    who: ["Acme"],
    dealId: "Spring",
    id: "Ada King",
  });
});
