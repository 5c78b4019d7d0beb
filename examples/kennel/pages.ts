// The kennel's pages. All that they know of lendhand is the two lines at the end of `layout`.

import { type Booking, type Dog, type Kennel, nightsOf, priceOf, type Stay } from "./kennel.ts";

const PER_PAGE = 10;
const STYLE = `
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #222; background: #faf8f4 }
nav { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; padding: 1rem 1.5rem; background: #31473a }
nav a { color: #fff }
main { max-width: 44rem; padding: 0 1.5rem 6rem; overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: .4rem .6rem; border-bottom: 1px solid #ddd; text-align: left }
label, dt { display: block; margin-top: .8rem; font-weight: 600 }
dd { margin: 0 }
input, select, textarea, button { font: inherit }
.notice { padding: .6rem 1rem; background: #dcefdc }
.error { margin: 0; color: #a11 }`;

class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Escapes every value that is not markup itself. */
function html(pieces: TemplateStringsArray, ...values: unknown[]): Markup {
  const written = (value: unknown): string =>
    value instanceof Markup
      ? value.text
      : String(value || (value === 0 ? 0 : "")).replace(/[&<>"]/g, (one) => `&#${one.charCodeAt(0)};`);
  return new Markup(
    String.raw({ raw: pieces }, ...values.map((value) => [value].flat().map(written).join(""))),
  );
}

export interface Page {
  title: string;
  main: Markup;
  status?: number;
}

export function layout({ title, main }: Page, notice: string | undefined, worker: string): string {
  return html`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>${title} · Larch Lane Kennel</title>
<style>${new Markup(STYLE)}</style>
<nav>
  <a href="/">Today</a> <a href="/dogs">Dogs</a> <a href="/stays">Stays</a>
  <a href="/stays/new">Book a stay</a> <a href="/logout">Log out</a>
</nav>
<main>
  <h1>${title}</h1>
  ${notice && html`<p class="notice" role="status">${notice}</p>`}
  ${main}
</main>
<script type="module" src="/lendhand-panel.js"></script>
<lendhand-panel url="${worker}" user="reception" lend-page open></lendhand-panel>`.text;
}

const linkTo = ({ id, name }: Dog): Markup => html`<a href="/dogs/${id}">${name}</a>`;
const button = ({ id }: Stay, action: string, label: string): Markup =>
  html`<form method="post" action="/stays/${id}/${action}"><button>${label}</button></form>`;

function table(headings: string[], rows: unknown[][]): Markup {
  return html`<table>
    <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}

export function today({ stays }: Kennel): Page {
  const rows = (
    status: Stay["status"],
    day: "arrives" | "leaves",
    action: string,
    label: string,
  ): unknown[][] =>
    stays
      .filter((stay) => stay.status === status)
      .map((stay) => [linkTo(stay.dog), stay.dog.owner, stay[day], button(stay, action, label)]);
  return {
    title: "Today",
    main: html`<h2>In the kennel</h2>
      ${table(["Dog", "Owner", "Leaves", ""], rows("checked in", "leaves", "check-out", "Check out"))}
      <h2>Expected</h2>
      ${table(["Dog", "Owner", "Arrives", ""], rows("booked", "arrives", "check-in", "Check in"))}`,
  };
}

export function dogList({ dogs }: Kennel, page: number): Page {
  const first = (page - 1) * PER_PAGE;
  const shown = dogs.slice(first, first + PER_PAGE);
  const last = first + shown.length;
  return {
    title: "Dogs",
    main: html`${table(
      ["Name", "Breed", "Kilos", "Owner"],
      shown.map((dog) => [linkTo(dog), dog.breed, dog.kilos, dog.owner]),
    )}
      <p>${shown.length > 0 && `${first + 1}–${last} of ${dogs.length}`}</p>
      <p>${page > 1 && html`<a rel="prev" href="/dogs?page=${page - 1}">Previous</a>`}
        ${last < dogs.length && html`<a rel="next" href="/dogs?page=${page + 1}">Next</a>`}</p>`,
  };
}

export function dogPage(dog: Dog): Page {
  const facts = { Breed: dog.breed, Kilos: dog.kilos, Owner: dog.owner, Phone: dog.phone };
  return {
    title: dog.name,
    main: html`<dl>${Object.entries(facts).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
      <details><summary>Feeding</summary><p>${dog.feeding}</p></details>
      <h2>Notes</h2>
      <ul>${dog.notes.map((note) => html`<li>${note}</li>`)}</ul>
      <form method="post" action="/dogs/${dog.id}/notes">
        <label for="note">New note</label><textarea id="note" name="note" required></textarea>
        <p><button>Add note</button></p>
      </form>`,
  };
}

export function stayList({ stays }: Kennel): Page {
  const rows = stays.map((stay) => [
    linkTo(stay.dog),
    stay.arrives,
    stay.leaves,
    nightsOf(stay),
    `$${priceOf(stay)}`,
    stay.status,
    stay.status === "booked" && button(stay, "cancel", "Cancel"),
  ]);
  return { title: "Stays", main: table(["Dog", "Arrives", "Leaves", "Nights", "Price", "Status", ""], rows) };
}

export function bookingForm(
  { dogs }: Kennel,
  given: Partial<Booking> = {},
  faults: Partial<Record<keyof Booking, string>> = {},
): Page {
  const marks = (name: keyof Booking): Markup =>
    html`id="${name}" name="${name}" required ${faults[name] && html`aria-invalid="true" aria-describedby="${name}-error"`}`;
  const fault = (name: keyof Booking): unknown =>
    faults[name] && html`<p class="error" id="${name}-error">${faults[name]}</p>`;
  const date = (name: "arrives" | "leaves", label: string): Markup =>
    html`<label for="${name}">${label}</label><input type="date" ${marks(name)} value="${given[name]}">${fault(name)}`;
  const option = ({ id, name }: Dog): Markup =>
    html`<option value="${id}" ${given.dog === String(id) && "selected"}>${name}</option>`;
  return {
    title: "Book a stay",
    status: Object.keys(faults).length > 0 ? 422 : 200,
    main: html`<form method="post" action="/stays/new">
      <label for="dog">Dog</label>
      <select ${marks("dog")}><option value="">Choose…</option>${dogs.map(option)}</select>${fault("dog")}
      ${date("arrives", "Arrives")} ${date("leaves", "Leaves")}
      <label><input type="checkbox" name="grooming" ${given.grooming && "checked"}> Grooming</label>
      <p><button>Save booking</button></p>
    </form>`,
  };
}

export const signedOut: Page = { title: "Goodbye", main: html`<p>You have logged out.</p>` };
export const notFound: Page = { title: "Not found", main: html`<p>There is no such page.</p>`, status: 404 };
