// Runs a call of `query`.

import { answerOf, type Found } from "../../data/answer.ts";
import { withBoundsOf } from "../../data/bounds.ts";
import { mentionsIn } from "../../data/mentions.ts";
import { type Parts, queryOf } from "../../data/query.ts";
import type { Scope } from "../../data/scope.ts";
import { told } from "../../data/tell.ts";
import type { Query } from "../../data/types.ts";
import type { Calling } from "../feature.ts";
import { type Asking, holdAgainst } from "./doubts.ts";
import { type Finder, find } from "./finding.ts";
import { mentionsOf } from "./overview.ts";
import type { Named } from "./tables.ts";

/** These are stored with the conversation. A download asks again for the rest. */
const KEPT_ROWS = 200;

export async function answerFor(
  named: Named,
  finder: Finder,
  read: (scope: Scope) => Promise<Query>,
  most: number,
): Promise<Found> {
  const { scope, asked, total } = await find(named, finder, read, most);
  const shown = asked.measure
    ? asked.group
      ? [scope.fields(asked.group.field)]
      : []
    : [...scope.table.fields.values()];
  await Promise.all(shown.map((field) => scope.name(field, !!asked.measure)));
  const found = answerOf(scope.table, asked, scope, most);
  if (total === undefined) return found;
  const rows = asked.measure ? [[total]] : found.answer.rows;
  return {
    ...found,
    answer: { ...found.answer, rows, matched: total },
    more: asked.measure || asked.limit ? 0 : total - rows.length,
  };
}

export async function runQuery(
  parts: Parts,
  calling: Calling,
  finder: Finder,
  asking: Asking,
): Promise<object> {
  const named = await finder.tables.meant(parts.collection ?? parts.file, asking.message);
  const { collection, name, scope: filtered } = named;
  const read = async (scope: Scope): Promise<Query> => {
    const mentions = collection
      ? mentionsOf(asking.message, collection, finder.samples)
      : mentionsIn(asking.message, scope.table.first());
    const query = withBoundsOf(mentions, await queryOf(scope, parts), scope);
    // A plain list may be only a step on the way, but a figure is given to the person as it is.
    if (query.measure || query.limit)
      holdAgainst(asking, { scope, mentions, query, part: ["where", parts.where] });
    return query;
  };
  const found = await answerFor(named, finder, read, KEPT_ROWS);
  const link = finder.tables.linkOf(named);
  const links = link && found.records.map((row) => link(row) ?? null);
  const data = {
    answer: found.answer,
    links,
    more: found.more,
    collection: name,
  };
  calling.keep({ detail: { kind: "answer", data } });
  const only = filtered
    ? `\nThat is among those that the page's filters leave (${JSON.stringify(filtered)}).`
    : "";
  const isPick = !!found.answer.query.limit && !found.answer.query.measure && found.records.length === 1;
  return {
    done: true,
    told: told(found, name) + only,
    note: `If that answers the person, tell them in a sentence${isPick ? " that names the record" : ""}. They can see the result.`,
  };
}
