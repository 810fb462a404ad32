import { randomUUID } from "node:crypto";
import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { sqliteFile } from "../server/stores.js";
import { listedFiles, ordersCsv, png, shownFiles } from "../support/sample-files.js";
import { connectAgo, NO_PARAMETERS } from "./ago-client.js";
import { authenticate, startServer } from "./start-server.js";

const photo = () => new File([png()], "reçu 1.png", { type: "image/png" });
const text = (size, name = "a.txt") => new File(["x".repeat(size)], name);

function postForm(server, body, headers = { "x-user-anon-id": randomUUID() }) {
  const url = "http://localhost/api/sdk/v1/messages";
  return server.agent.fetch(new Request(url, { method: "POST", body, headers, duplex: "half" }));
}

test("AGO's attachments reach the model with the page's functions and context, and are listed later", async () => {
  const server = await startServer([call("save"), "Saved."]);
  const { client, answers } = connectAgo(server);
  client.registerFunction("save", () => "saved", NO_PARAMETERS);
  client.setContext("cart", { name: "Cart", data: { item: "lamp" } });
  const files = [photo(), new File([ordersCsv(2)], "orders.csv")];
  const { conversationId } = await client.sendMessage("Two\nlines", { files });
  await expect.poll(() => answers.at(-1)?.content).toBe("Saved.");

  const [request] = server.model.requests;
  expect(request.userText).toBe("Two\nlines");
  expect(request.messages[0].context).toContain("lamp");
  expect(shownFiles(request)).toMatchObject([{ name: "reçu 1.png", bytes: png() }]);
  expect(listedFiles(request)[1]).toMatchObject({ mediaType: "text/csv", text: ordersCsv(2) });
  const { messages } = await client.getConversation(conversationId);
  expect(messages[0].attachments).toMatchObject([
    { name: "reçu 1.png", contentType: "image/png", fileSize: png().length },
    { name: "orders.csv", contentType: "text/csv" },
  ]);
});

test("a message may be only a file, and says so if the model can't see it", async () => {
  const model = { ...scriptedModel(["Hi.", "Sorry."]), sight: undefined };
  const { client } = connectAgo(await startServer([], { model }));
  const { conversationId } = await client.sendMessage("Hi");
  const { content } = await client.sendMessage("", { conversationId, files: [photo()] });
  expect(content).toMatch(/^Sorry\.\n\nThe assistant can't see "reçu 1.png"/);
});

test("files at the limits are taken", async () => {
  const server = await startServer(["Fine."], { limits: { fileBytes: 100, filesPerMessage: 2 } });
  await connectAgo(server).client.sendMessage("Hi", { files: [text(100), text(100)] });
  expect(listedFiles(server.model.requests[0]).map(({ size }) => size)).toEqual([100, 100]);
});

test.each([
  ["a file that is too large", [text(1), text(101, "big.txt")], {}, 413, /"big.txt" is too large/],
  ["too many files", [text(1), text(1), text(1)], {}, 400, /2 files at most/],
  ["a program", [text(1), new File([new Uint8Array(9)], "a.exe")], {}, 415, /"a.exe"/],
  ["an unknown conversation", [text(1)], { conversationId: randomUUID() }, 404, /conversation/],
])("%s is refused, and no file stays", async (_, files, options, statusCode, message) => {
  const { database, query } = sqliteFile();
  const limits = { fileBytes: 100, filesPerMessage: 2 };
  const { client } = connectAgo(await startServer([], { database, limits }));
  await client.getConversations();
  await expect(client.sendMessage("Hi", { files, ...options })).rejects.toMatchObject({
    statusCode,
    message: expect.stringMatching(message),
  });
  expect(await query("select id from pagehand_files")).toEqual([]);
});

test("under the default limits, 10 MB is taken and the SDK is told that 30 MB is too large", async () => {
  const { client } = connectAgo(await startServer(["Fine."]));
  const send = (megabytes) => client.sendMessage("Hi", { files: [text(megabytes * 2 ** 20)] });
  await expect(send(30)).rejects.toMatchObject({ message: expect.stringContaining("10 MB") });
  expect((await send(10)).content).toBe("Fine.");
});

const FORM_TYPE = { "content-type": "multipart/form-data; boundary=b" };
const FILE_START = '--b\r\ncontent-disposition: form-data; name="files"; filename="a.txt"\r\n\r\n';

test("a file that is too large is refused before the rest of it is sent", async () => {
  const server = await startServer([], { limits: { fileBytes: 100_000 } });
  let sent = 0;
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from(FILE_START)),
    pull(controller) {
      sent += 10_000;
      controller.enqueue(Buffer.alloc(10_000, "x"));
    },
  });
  const response = await postForm(server, body, { ...FORM_TYPE, "x-user-anon-id": randomUUID() });
  expect((await response.json()).error.code).toBe("file_too_large");
  expect(sent).toBeLessThan(200_000);
});

test.each([
  ["is empty", ""],
  ["is no form", "hello"],
  ["ends within a file", `${FILE_START}abc`],
  ["ends within a header", FILE_START.slice(0, 30)],
  ["has no content", `${FILE_START}abc\r\n--b--\r\n`],
])("a body that %s gets a 400", async (_, body) => {
  const server = await startServer([]);
  const response = await postForm(server, body, { ...FORM_TYPE, "x-user-anon-id": randomUUID() });
  expect(response.status).toBe(400);
});

test("a page's own form can't send a message as the signed-in user", async () => {
  const server = await startServer([], { authenticate });
  const form = new FormData();
  form.set("content", "Hi");
  const response = await postForm(server, form, { authorization: "Bearer ann" });
  expect((await response.json()).error.code).toBe("unsupported_content_type");
});
