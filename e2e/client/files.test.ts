import { describe, expect, onTestFinished, test, vi } from "vitest";
import { asked, calls, cardsOf, deferred, startScene } from "./scene.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

const csv = (text = "id\n1\n2\n", name = "orders.csv") =>
  new File([text], name, { type: "text/csv" });
const picture = () => new File([PNG], "dot.png", { type: "image/png" });

const filesOf = (message) => message.parts.filter(({ type }) => type === "file");
const attachedTo = (client) => filesOf(client.getSnapshot().messages[0]);
const isUpload = ({ body }) => body instanceof Blob;
const uploads = (scene) => scene.network.requests.filter(isUpload);
const draft = (client) => client.getSnapshot().attachments;
const script = (code) => calls(["script", { code }]);

async function settledDraft(client) {
  await expect.poll(() => draft(client).map(({ status }) => status)).not.toContain("uploading");
  return draft(client);
}

describe("attachments", () => {
  test("a message may be files alone, and each device gets them back", async () => {
    const scene = startScene([]);
    await scene.client.sendMessage("", { attachments: [csv(), picture()] });

    const id = expect.any(String);
    const parts = [
      { type: "file", id, name: "orders.csv", mediaType: "text/csv", size: 7 },
      { type: "file", id, name: "dot.png", mediaType: "image/png", size: PNG.length },
    ];
    expect(scene.client.getSnapshot().messages[0].parts).toEqual(parts);
    expect(uploads(scene)).toHaveLength(2);
    const other = await scene.otherDevice();
    expect(attachedTo(other)).toEqual(parts);
    const file = await other.getAttachment(attachedTo(other)[0].id);
    expect([file.name, file.type, await file.text()]).toEqual([
      "orders.csv",
      "text/csv",
      "id\n1\n2\n",
    ]);
  });

  test("another visitor can't get them, and nobody can once the conversation is deleted", async () => {
    const { client, connect } = startScene([]);
    const { conversationId } = await client.sendMessage("Here", { attachments: [csv()] });
    const [{ id }] = attachedTo(client);
    const notFound = { code: "file_not_found" };

    await expect(connect().getAttachment(id)).rejects.toMatchObject(notFound);
    await expect(client.getAttachment("../conversations")).rejects.toMatchObject(notFound);
    await client.deleteConversation(conversationId);
    await expect(client.getAttachment(id)).rejects.toMatchObject(notFound);
  });

  test.each([
    ["file_too_large", [csv("x".repeat(101))], "orders.csv"],
    ["file_empty", [csv("")], "orders.csv"],
    ["file_type_unsupported", [new File([new Uint8Array([80, 75, 3, 4, 0, 1])], "a.zip")], "a.zip"],
    ["too_many_files", [csv(), csv(), csv("3", "third.csv")], "third.csv"],
  ])("%s names the file, and the message stays unsent", async (code, attachments, name) => {
    const { client, model } = startScene([], { limits: { fileBytes: 100, filesPerMessage: 2 } });
    await expect(client.sendMessage("Look", { attachments })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(name),
    });
    expect(client.getSnapshot().messages[0]).toMatchObject({ content: "Look", unsent: true });
    expect(model.requests).toHaveLength(0);
  });

  test("what isn't a file is refused at once", async () => {
    const { client } = startScene([]);
    await expect(client.sendMessage("Look", { attachments: ["a.csv"] })).rejects.toMatchObject({
      code: "invalid_attachment",
    });
    expect(client.getSnapshot().messages).toEqual([]);
  });

  test("an upload whose answer is lost isn't sent again", async () => {
    const scene = startScene([]);
    scene.network.afterAnswer = (request) => {
      if (isUpload(request)) throw new TypeError("cut");
    };
    await scene.client.sendMessage("Here", { attachments: [csv()] });
    expect(uploads(scene)).toHaveLength(1);
    expect(attachedTo(await scene.otherDevice())).toMatchObject([{ name: "orders.csv" }]);
  });

  test("a retry uploads only what is missing", async () => {
    const scene = startScene([]);
    scene.network.intercept = (request) => {
      if (isUpload(request) && uploads(scene).length === 2)
        return new Response("", { status: 413 });
    };
    const attachments = [csv(), picture()];
    await expect(scene.client.sendMessage("Here", { attachments })).rejects.toMatchObject({
      code: "file_too_large",
    });
    expect(await scene.client.retry()).toMatchObject({ content: "Done." });
    expect(uploads(scene).map(({ body }) => body.name)).toEqual([
      "orders.csv",
      "dot.png",
      "dot.png",
    ]);
  });

  test("a stop during the upload sends nothing, and the next message still opens the chat", async () => {
    const scene = startScene([]);
    const { client, network } = scene;
    network.intercept = (request) => (isUpload(request) ? new Promise(() => {}) : undefined);
    const reply = client.sendMessage("Here", { attachments: [csv()] });
    await expect.poll(() => uploads(scene)).toHaveLength(1);
    expect(client.getSnapshot().messages[0].uploadProgress).toBe(0);
    await client.stop();

    expect(await reply).toMatchObject({ status: "CANCELED" });
    expect(client.getSnapshot()).toMatchObject({ status: "idle", error: undefined });
    expect(await client.sendMessage("Hello")).toMatchObject({ content: "Done." });
    expect(scene.model.requests).toHaveLength(1);
  });

  test("an edited message keeps its files, with no second upload", async () => {
    const scene = startScene([]);
    const { client } = scene;
    await client.sendMessage("Hree", { attachments: [csv()] });
    const files = attachedTo(client);
    const editing = client.editMessage(client.getSnapshot().messages[0].id, "Here");
    expect(attachedTo(client)).toEqual(files);
    await editing;
    expect(attachedTo(await scene.otherDevice())).toEqual(files);
    expect(uploads(scene)).toHaveLength(1);
  });
});

describe("the draft", () => {
  test("is uploaded while the user writes, and leaves with its message", async () => {
    const scene = startScene([]);
    const { client } = scene;
    client.attach([csv(), csv("", "blank.csv")]);
    const [good, bad] = await settledDraft(client);
    expect(good).toMatchObject({ name: "orders.csv", status: "ready" });
    expect(bad).toMatchObject({ status: "failed", error: { code: "file_empty" } });

    await client.sendMessage("Here", { attachments: [good] });
    expect(draft(client)).toEqual([bad]);
    expect(attachedTo(client)).toMatchObject([{ id: good.id }]);
    expect(uploads(scene)).toHaveLength(1);
  });

  test("a message that is sent at once shares the draft's upload", async () => {
    const scene = startScene([]);
    scene.client.attach([csv(), picture()]);
    await scene.client.sendMessage("Here", { attachments: draft(scene.client) });
    expect(uploads(scene)).toHaveLength(2);
    expect(draft(scene.client)).toEqual([]);
  });

  test("a removed file is deleted from the server", async () => {
    const { client } = startScene([]);
    client.attach([csv()]);
    const [{ id }] = await settledDraft(client);
    client.removeAttachment(id);
    expect(draft(client)).toEqual([]);
    await expect
      .poll(() => client.getAttachment(id).catch(({ code }) => code))
      .toBe("file_not_found");
  });

  test("only the files past the limit fail", async () => {
    const { client } = startScene([], { limits: { filesPerMessage: 2 } });
    client.attach([csv(), csv(""), csv(), csv()]);
    expect((await settledDraft(client)).map(({ status, error }) => error?.code ?? status)).toEqual([
      "ready",
      "file_empty",
      "ready",
      "too_many_files",
    ]);
  });

  test("signing out forgets it", async () => {
    const { client } = startScene([]);
    client.attach([csv()]);
    const [{ id }] = draft(client);
    client.reset();
    expect(draft(client)).toEqual([]);
    await expect(client.getAttachment(id)).rejects.toMatchObject({ code: "file_not_found" });
  });
});

describe("a file that can't be read", () => {
  function failReads(fails) {
    const { arrayBuffer } = Blob.prototype;
    const spy = vi.spyOn(Blob.prototype, "arrayBuffer").mockImplementation(async function () {
      const bytes = await arrayBuffer.call(this);
      if (fails(bytes)) throw new DOMException("The I/O read failed.", "NotReadableError");
      return bytes;
    });
    onTestFinished(() => spy.mockRestore());
  }

  test("is refused, if other files can be", async () => {
    failReads((bytes) => Buffer.from(bytes).toString().startsWith("#"));
    const sending = startScene([]).client.sendMessage("Look", { attachments: [csv("#")] });
    await expect(sending).rejects.toMatchObject({ code: "file_unreadable" });
  });

  test("is tried again if none can be, as in WebKit while the page is navigating", async () => {
    const scene = startScene([calls("report")]);
    let isNavigating = false;
    failReads(() => isNavigating);
    scene.define("report", {}, () => {
      isNavigating = true;
      return csv();
    });
    scene.client.subscribe(() => {
      if (scene.client.getSnapshot().offline) isNavigating = false;
    });
    await scene.client.sendMessage("Report");
    expect(cardsOf(scene.client)).toMatchObject([{ files: [{ name: "orders.csv" }] }]);
  });
});

describe("reading an attachment", () => {
  test("a handler gets the text as UTF-8, however it was saved", async () => {
    const scene = startScene([() => calls(["read", { id: attachedTo(scene.client)[0].id }])]);
    scene.define("read", {}, async ({ id }, _, { getAttachment }) =>
      (await getAttachment(id)).text(),
    );
    const fromExcel = Buffer.from("\ufeffcafé\r\n€5\r\n", "utf16le");
    await scene.client.sendMessage("Read", { attachments: [csv(fromExcel)] });
    expect(scene.results()).toEqual([{ status: "success", result: "café\n€5\n" }]);
  });

  test("one script imports 5,000 rows, of which the model is sent few", async () => {
    const code = (id) => `
      const rows = (await readAttachment("${id}")).trim().split("\\n").slice(1);
      for (const row of rows) await rtcAgent.add({ email: row.split(",")[1] });
      return rows.length;`;
    const scene = startScene([() => script(code(attachedTo(scene.client)[0].id))], {
      client: { scripts: true },
    });
    const added = new Set();
    scene.define("add", {}, ({ email }) => void added.add(email));
    const rows = Array.from({ length: 5_000 }, (_, row) => `${row},customer${row}@example.com\n`);
    await scene.client.sendMessage("Import", { attachments: [csv(`id,email\n${rows.join("")}`)] });

    expect(added.size).toBe(5_000);
    expect(scene.results()).toMatchObject([{ result: 5_000, tally: "add: 5000 succeeded" }]);
    expect(JSON.stringify(scene.model.requests.at(-1).messages).length).toBeLessThan(8_000);
  });

  test("a script can split a file of the largest size into lines", async () => {
    const code = (id) => `return (await readAttachment("${id}")).split("\\n").length`;
    const scene = startScene([() => script(code(attachedTo(scene.client)[0].id))], {
      client: { scripts: true },
    });
    const row = `"Zoë €",${"x".repeat(52)}\n`;
    await scene.client.sendMessage("Count", { attachments: [csv(row.repeat(163_840))] });
    expect(attachedTo(scene.client)[0].size).toBe(10 * 2 ** 20);
    expect(scene.results()).toMatchObject([{ status: "success", result: 163_841 }]);
  });

  test("a script is told why a file has no text", async () => {
    const code = (id) => `
      const codes = [];
      for (const id of ["${id}", "missing", undefined])
        await readAttachment(id).catch((error) => codes.push(error.code));
      return codes;`;
    const scene = startScene([() => script(code(attachedTo(scene.client)[0].id))], {
      client: { scripts: true },
    });
    await scene.client.sendMessage("Read", { attachments: [picture()] });
    expect(scene.results()[0].result).toEqual([
      "file_not_text",
      "file_not_found",
      "file_not_found",
    ]);
  });
});

describe("files as results", () => {
  test("a file is stored byte for byte, and the model sees an image", async () => {
    const scene = startScene([calls("report")]);
    scene.define("report", {}, () => ({ sheet: csv("\ufeffa\r\n"), chart: picture() }));
    await scene.client.sendMessage("Report");

    const other = await scene.otherDevice();
    const [{ files, result }] = cardsOf(other);
    expect(files).toEqual([result.sheet, result.chart]);
    expect(scene.results()).toMatchObject([{ result: { sheet: { name: "orders.csv", size: 6 } } }]);
    const sheet = await other.getAttachment(result.sheet.id);
    expect(Buffer.from(await sheet.arrayBuffer()).toString()).toBe("\ufeffa\r\n");
    const [shown] = scene.model.requests.at(-1).messages.at(-1).results;
    expect(shown.files).toMatchObject([{ data: PNG.toString("base64") }]);
  });

  test("a script reads the file that a call returned, and the user gets it too", async () => {
    const code = "return readAttachment((await rtcAgent.report()).id)";
    const scene = startScene([script(code)], { client: { scripts: true } });
    scene.define("report", {}, () => csv());
    await scene.client.sendMessage("Report");
    const files = [{ name: "orders.csv" }];
    expect(scene.results()).toMatchObject([{ result: "id\n1\n2\n", files }]);
    expect(cardsOf(await scene.otherDevice())).toMatchObject([{ files }]);
  });

  test("a script's files past the hundredth are reported as missing", async () => {
    const code = "for (let n = 0; n < 101; n++) await rtcAgent.label()";
    const scene = startScene([script(code)], { client: { scripts: true } });
    scene.define("label", {}, () => csv());
    await scene.client.sendMessage("Print");
    const [card] = cardsOf(await scene.otherDevice());
    expect([card.status, card.files.length, card.unsavedFiles.length]).toEqual(["success", 100, 1]);
  });

  test("one that is too large leaves its call done, and both sides know that it is missing", async () => {
    const scene = startScene([calls("report")], { limits: { fileBytes: 5 } });
    scene.define("report", {}, () => csv());
    await scene.client.sendMessage("Report");
    const told = [
      { status: "success", unsavedFiles: [{ name: "orders.csv", code: "file_too_large" }] },
    ];
    expect(scene.results()).toMatchObject(told);
    expect(scene.results()[0].result).not.toHaveProperty("id");
    expect(cardsOf(scene.client)).toMatchObject(told);
    expect(cardsOf(await scene.otherDevice())).toMatchObject(told);
  });

  test("a stop keeps the file of a call that was done", async () => {
    const scene = startScene([calls("report", "hold")]);
    const held = deferred();
    scene.define("report", {}, () => csv());
    scene.define("hold", {}, () => {
      held.resolve();
      return new Promise(() => {});
    });
    void scene.client.sendMessage("Report");
    await held.promise;
    await scene.client.stop();
    const other = await scene.otherDevice();
    expect((await other.getAttachment(cardsOf(other)[0].files[0].id)).size).toBe(7);
  });

  test("a file is on the server while the next call waits for approval", async () => {
    const scene = startScene([calls("report", "pay")]);
    scene.define("report", {}, () => csv());
    scene.define("pay", { requiresApproval: true });
    void scene.client.sendMessage("Report").catch(() => {});
    await asked(scene.client);
    await expect.poll(async () => cardsOf(await scene.otherDevice())[0].files).toHaveLength(1);
  });

  test("a call outside a turn keeps its file in the page", async () => {
    const scene = startScene([]);
    scene.define("report", {}, () => csv());
    const { result } = await scene.client.callFunction("report");
    expect((await scene.client.getAttachment(result.id)).name).toBe("orders.csv");
    expect(scene.network.requests).toEqual([]);
  });
});

describe("toModelOutput", () => {
  const rows = Array.from({ length: 20_000 }, (_, row) => ({ row }));
  const definition = { toModelOutput: (result) => `${result.length} rows` };

  test("the model gets it, while events and every device's card get the whole result", async () => {
    const scene = startScene([calls("list")]);
    const results = [];
    scene.client.on("function:result", ({ result }) => results.push(result));
    scene.define("list", definition, () => rows);
    await scene.client.sendMessage("List");

    expect(scene.results()).toEqual([{ status: "success", result: "20000 rows" }]);
    expect(results).toEqual([rows]);
    expect(cardsOf(await scene.otherDevice())[0].result).toEqual(rows);
  });

  test("a script gets the whole result", async () => {
    const scene = startScene([script("return (await rtcAgent.list()).at(-1)")], {
      client: { scripts: true },
    });
    scene.define("list", definition, () => rows);
    await scene.client.sendMessage("List");
    expect(scene.results()).toMatchObject([{ result: { row: 19_999 } }]);
  });

  test("if it throws, the call is done and the model sees none of the result", async () => {
    const scene = startScene([calls("card")]);
    const warnings = [];
    scene.client.on("warning", ({ code }) => warnings.push(code));
    const toModelOutput = ({ number }) => Promise.reject(new Error(`Bad ${number}`));
    scene.define("card", { toModelOutput }, () => ({ number: "secret-4242" }));
    await scene.client.sendMessage("Show");

    expect(scene.results()).toMatchObject([{ status: "success" }]);
    expect(JSON.stringify(scene.model.requests)).not.toContain("secret-4242");
    expect(warnings).toEqual(["hook_failed"]);
  });

  test("a step whose whole results are over the request's limit still goes on", async () => {
    const scene = startScene([calls("list", "list", "list")], { limits: { bodyBytes: 600_000 } });
    scene.define("list", definition, () => rows);
    expect(await scene.client.sendMessage("List")).toMatchObject({ content: "Done." });
    expect(scene.results().map(({ result }) => result)).toEqual(Array(3).fill("20000 rows"));
  });
});
