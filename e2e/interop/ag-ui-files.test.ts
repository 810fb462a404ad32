import { randomUUID } from "node:crypto";
import { HttpAgent as OlderAgent } from "ag-ui-client-0";
import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { sqliteFile } from "../server/stores.js";
import { listedFiles, pdf, png, shownFiles } from "../support/sample-files.js";
import { connectAgUi } from "./ag-ui-agent.js";
import { startServer } from "./start-server.js";

const words = (text) => ({ type: "text", text });
const part = (type, mimeType, bytes, filename = undefined) => ({
  type,
  source: { type: "data", mimeType, value: Buffer.from(bytes).toString("base64") },
  metadata: filename && { filename },
});
const image = (width = 2) => part("image", "image/png", png({ width }));

test("AG-UI's images and documents reach the model, and are stored once however often they are resent", async () => {
  const { database, query } = sqliteFile();
  const server = await startServer(["Seen.", "Again."], { database });
  const ui = connectAgUi(server);
  const dataUrl = `data:image/png;base64,${png({ width: 3 }).toString("base64")}`;
  await ui.say([
    words("Look"),
    image(),
    { type: "image", source: { type: "url", value: dataUrl } },
    part("document", "application/pdf", pdf(), "lease.pdf"),
    part("document", "text/csv", "a,b\r\n1,2\r\n", "rows.csv"),
  ]);
  await ui.run();
  await ui.say("And now?");

  const request = server.model.requests[1];
  expect(shownFiles(request).map(({ bytes }) => bytes)).toEqual([png(), png({ width: 3 }), pdf()]);
  expect(listedFiles(request)[3]).toMatchObject({ name: "rows.csv", text: "a,b\n1,2\n" });
  expect(await query("select id from pagehand_files")).toHaveLength(4);
});

test("an older client's binary part works too", async () => {
  const server = await startServer(["Seen."]);
  const data = png().toString("base64");
  await connectAgUi(server, { Agent: OlderAgent }).say([
    { type: "binary", mimeType: "image/png", data, filename: "a.png" },
  ]);
  expect(shownFiles(server.model.requests[0])).toMatchObject([{ name: "a.png", bytes: png() }]);
});

test("an unread message brings its files, and a refused one doesn't block the thread", async () => {
  const server = await startServer(["Seen."]);
  const ui = connectAgUi(server);
  const sound = part("audio", "audio/wav", new Uint8Array(9));
  await expect(ui.say([sound])).rejects.toMatchObject({ status: 415 });
  ui.agent.addMessage({ id: randomUUID(), role: "user", content: [image()] });
  await ui.say("What is it?");
  expect(server.model.requests[0].userText).toBe("What is it?");
  expect(shownFiles(server.model.requests[0])).toMatchObject([{ bytes: png() }]);
});

test("a message whose image was swapped is a new message", async () => {
  const server = await startServer(["One.", "Two."]);
  const ui = connectAgUi(server);
  for (const width of [2, 3]) {
    ui.agent.setMessages([{ id: "same", role: "user", content: [words("Look"), image(width)] }]);
    await ui.run();
  }
  expect(shownFiles(server.model.requests[1]).at(-1).bytes).toEqual(png({ width: 3 }));
});

test("a file's address is refused, and never fetched", async () => {
  const server = await startServer([]);
  const source = { type: "url", value: `${server.url}/healthz` };
  await expect(connectAgUi(server).say([{ type: "image", source }])).rejects.toMatchObject({
    status: 400,
  });
  expect(server.requests).toEqual(["POST /ag-ui"]);
});

test("a tool's image is shown to the model, which is told of one that was left out", async () => {
  const server = await startServer([call("weather"), "Sunny."], { limits: { fileBytes: 1_000 } });
  const ui = connectAgUi(server);
  await ui.say("Weather?");
  const large = part("image", "image/png", png({ padding: 1_000 }));
  ui.answer(ui.pending()[0], [words("The map"), image(), large]);
  await ui.run();

  const request = server.model.requests[1];
  expect(shownFiles(request)).toMatchObject([{ bytes: png() }]);
  expect(request.results[0]).toMatchObject({
    result: "The map",
    note: expect.stringMatching(/1 of the result's files.*too large/),
  });
});

test("the client is told of a file that the model can't see", async () => {
  const model = { ...scriptedModel(["Sorry."]), sight: undefined };
  const ui = connectAgUi(await startServer([], { model }));
  await ui.say([image()]);
  expect(ui.events.at(-2)).toMatchObject({ name: "warning", value: { code: "file_not_shown" } });
});
