import { expect } from "vitest";
import { call, say, test } from "./support/index.ts";

const base64 = (text: string) => Buffer.from(text).toString("base64");
const IMAGE = base64("the bytes of a picture");
const imageUrl = `data:image/png;base64,${IMAGE}`;

test.concurrent("images, documents and text files reach the model", async ({ rig }) => {
  const pdfUrl = `data:application/pdf;base64,${base64("%PDF-1.7")}`;
  const script = rig.script(say("Got them."));
  const chat = await rig.chat();
  await chat.send(script.opening(), [
    { type: "file", mediaType: "image/png", url: imageUrl },
    { type: "file", mediaType: "application/pdf", filename: "invoice.pdf", url: pdfUrl },
    {
      type: "file",
      mediaType: "text/csv",
      filename: "a.csv",
      url: `data:text/csv;base64,${base64("café,3")}`,
    },
  ]);
  await chat.settled("Got them.");

  const request = await script.request(0);
  const content = request.body.messages.at(-1)?.content;
  expect(content).toContainEqual({ type: "image_url", image_url: { url: imageUrl } });
  expect(content).toContainEqual({ type: "file", file: { filename: "invoice.pdf", file_data: pdfUrl } });
  expect(request.texts("user")[0]).toContain("café,3");
});

test.concurrent("the model gets an envelope's content and not its value, and its text in later turns", async ({
  rig,
}) => {
  const output = {
    __aui_modelContent: [
      { type: "text", text: "The chart" },
      { type: "file", mediaType: "image/png", data: IMAGE },
    ],
    value: "for the page only",
  };
  const script = rig.script([call("snap"), call("count")], say("A chart."), say("Still a chart."));
  const chat = await rig.chat({ tools: { snap: { output }, count: { output: 3 } } });
  await chat.send(script.opening());
  await chat.settled("A chart.");
  await chat.send("And now?");
  await chat.settled("Still a chart.");

  const during = await script.request(1);
  expect(during.roles.slice(-3)).toEqual(["tool", "tool", "user"]);
  expect(during.body.messages.at(-1)?.content).toContainEqual({
    type: "image_url",
    image_url: { url: imageUrl },
  });
  expect(JSON.stringify((await script.request(2)).body)).not.toContain(IMAGE);
  for (const request of script.requests.slice(1)) {
    expect(request.texts("tool")).toEqual([expect.stringContaining("The chart"), "3"]);
    expect(JSON.stringify(request.body)).not.toMatch(/for the page only|__aui_modelContent/);
  }
});
