// A boarding kennel's front desk, rendered on the server. Every link and button loads a whole page.

import type { IncomingMessage, RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { Kennel, type Stay } from "./kennel.ts";
import * as pages from "./pages.ts";

const MOVES = new Map<string, Stay["status"]>([
  ["check-in", "checked in"],
  ["check-out", "checked out"],
  ["cancel", "cancelled"],
]);

/** After a change, the browser is sent on to another page, which says how it went. */
interface Redirect {
  to: string;
  notice: string;
}

function get(kennel: Kennel, { pathname, searchParams }: URL): pages.Page {
  const dog = kennel.dogs.find(({ id }) => pathname === `/dogs/${id}`);
  if (dog) return pages.dogPage(dog);
  if (pathname === "/") return pages.today(kennel);
  if (pathname === "/dogs")
    return pages.dogList(kennel, Math.max(1, Number.parseInt(searchParams.get("page") ?? "", 10) || 1));
  if (pathname === "/stays") return pages.stayList(kennel);
  if (pathname === "/stays/new") return pages.bookingForm(kennel);
  if (pathname !== "/logout") return pages.notFound;
  kennel.journal.push("logged out");
  return pages.signedOut;
}

function post(kennel: Kennel, { pathname }: URL, form: URLSearchParams): pages.Page | Redirect {
  const field = (name: string): string => form.get(name)?.trim() ?? "";
  if (pathname === "/stays/new") {
    const booking = {
      dog: field("dog"),
      arrives: field("arrives"),
      leaves: field("leaves"),
      grooming: form.has("grooming"),
    };
    const booked = kennel.book(booking);
    if ("faults" in booked) return pages.bookingForm(kennel, booking, booked.faults);
    return { to: "/stays", notice: `The stay is booked for ${booked.stay.dog.name}.` };
  }
  const dog = kennel.dogs.find(({ id }) => pathname === `/dogs/${id}/notes`);
  if (dog) {
    if (field("note")) kennel.note(dog, field("note"));
    return { to: `/dogs/${dog.id}`, notice: field("note") ? "The note is added." : "The note was empty." };
  }
  const [, id, action = ""] = /^\/stays\/(\d+)\/(.+)/.exec(pathname) ?? [];
  const [stay, status] = [kennel.stays.find((one) => String(one.id) === id), MOVES.get(action)];
  if (!stay || !status) return pages.notFound;
  const notice = `${stay.dog.name}'s stay is ${kennel.move(stay, status) ? "now" : "already"} ${stay.status}.`;
  return { to: status === "cancelled" ? "/stays" : "/", notice };
}

function noticeIn({ headers }: IncomingMessage): string | undefined {
  return new URLSearchParams(headers.cookie?.replaceAll("; ", "&")).get("notice") ?? undefined;
}

/** `script` is the text of lendhand-panel.js. `/journal` lists the changes so far, and DELETE takes them all back. */
export function kennelApp(worker: string, script: string): RequestListener {
  let kennel = new Kennel();
  return async (request, response) => {
    const url = URL.parse(request.url ?? "", "http://kennel") ?? new URL("http://kennel/unknown");
    const send = (type: string, body: string, status = 200): void =>
      void response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
    if (url.pathname === "/lendhand-panel.js") return send("text/javascript", script);
    if (url.pathname === "/favicon.ico") return send("image/x-icon", "");
    if (url.pathname === "/journal") {
      if (request.method === "DELETE") kennel = new Kennel();
      return send("application/json", JSON.stringify(kennel.journal));
    }
    const form = new URLSearchParams(await text(request).catch(() => ""));
    const answer = request.method === "POST" ? post(kennel, url, form) : get(kennel, url);
    const notice = "to" in answer ? encodeURIComponent(answer.notice) : "; Max-Age=0";
    response.setHeader("set-cookie", `notice=${notice}; Path=/`);
    if ("to" in answer) response.writeHead(303, { location: answer.to }).end();
    else send("text/html", pages.layout(answer, noticeIn(request), worker), answer.status);
  };
}
