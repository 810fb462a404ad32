import axe from "axe-core";
import { call, scriptedModel } from "pagehand/testing";
import { expect, it } from "vitest";
import { dropFiles } from "../support/drop-files.js";
import { focused, gate, PHONE, STRICT_CSP, setUpChats } from "./chat.js";

const openChat = setUpChats();

const csp = `${STRICT_CSP} blob:`;

/** Gives the page `drawn(width, height, type)`, an image file whose left half is red. */
const DRAWN = `window.drawn = async (width, height, type = "image/png") => {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.fillStyle = "#d33";
  context.fillRect(0, 0, width / 2, height);
  return new File([await context.canvas.convertToBlob({ type })], "photo", { type });
};`;

const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
const pick = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);
const states = (part) => () =>
  part("attachment").evaluateAll((chips) => chips.map(({ dataset }) => dataset.status));
const sentNames = (page) =>
  page.evaluate(() =>
    document
      .querySelector("rtc-agent")
      .client.getSnapshot()
      .messages.flatMap(({ parts }) => parts.flatMap(({ name }) => name ?? [])),
  );
const uploadsOf = (page) => {
  const uploads = [];
  page.on("request", (request) => {
    if (request.method() === "POST" && request.url().includes("/files/")) uploads.push(request);
  });
  return uploads;
};

it("takes files by keyboard, explains those that it can't, and keeps the draft", async () => {
  const { page, part, input, sees, problems, requests } = await openChat({
    server: { limits: { fileBytes: 2 ** 20, filesPerMessage: 2 } },
    context: PHONE,
  });
  const choosing = page.waitForEvent("filechooser");
  const loadedFileCode = () => requests.filter((url) => /\b(file-parts|files)-/.test(url));
  await input.fill("Look");
  expect(loadedFileCode()).toEqual([]);
  await page.keyboard.press("Shift+Tab");
  await expect.poll(() => focused(page)).toBe("Attach files");
  await page.keyboard.press("Enter");
  await (await choosing).setFiles([
    file("big.csv", "x".repeat(2 ** 20 + 1)),
    file("blank.csv", ""),
    file("a.zip", "PK\x03\x04\0\x01"),
    ...["one.csv", "two.csv", "three.csv"].map((name) => file(name, "id\n1\n")),
  ]);
  await expect
    .poll(states(part))
    .toEqual(["failed", "failed", "failed", "ready", "ready", "failed"]);
  expect(await part("attachment").getByRole("alert").allTextContents()).toEqual([
    "The file is too large. The limit is 1 MB.",
    "The file is empty.",
    "That kind of file can't be attached. Use an image, a PDF or a text file.",
    "That is too many files for one message. The limit is 2.",
  ]);
  expect(loadedFileCode()).toHaveLength(2);
  await page.evaluate(axe.source);
  expect((await page.evaluate("axe.run()")).violations).toEqual([]);

  await page.getByRole("button", { name: "Remove “one.csv”" }).press("Enter");
  await expect.poll(() => focused(page)).toBe("Message");
  expect(await input.inputValue()).toBe("Look");
  await page.keyboard.type(" here\n");
  await sees("Files that can't be sent: 4.");
  expect([await input.inputValue(), await part("send").isDisabled()]).toEqual(["Look here", true]);
  expect(await sentNames(page)).toEqual([]);
  await part("remove-refused").tap();
  await expect.poll(states(part)).toEqual(["ready"]);
  await input.press("Enter");
  await sees("Hello.");
  expect(await sentNames(page)).toEqual(["two.csv"]);
  expect(await part("attachment").count()).toBe(0);
  expect(problems).toEqual([]);
});

it("tells a folder from a file that Excel saved in an older encoding", async () => {
  const { page, part, input } = await openChat();
  await pick(page, file("excel.csv", Buffer.from("Kunde\r\nMüller\r\n", "latin1")));
  const { x, y } = await input.boundingBox();
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [import.meta.dirname], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x, y, data });
  await expect
    .poll(() => part("attachment").getByRole("alert").allTextContents())
    .toEqual([
      "The file can't be read. Save it as UTF-8. In Excel, choose Save As and then “CSV UTF-8”.",
      "The file can't be read. It may be a folder, or damaged.",
    ]);
});

it("scales a pasted photo down, and leaves a spreadsheet's cells as text", async () => {
  const { page, part, input, sees, model, problems } = await openChat({ script: DRAWN, csp });
  const paste = (texts) =>
    input.evaluate(async (field, given) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(await drawn(4000, 1000, "image/jpeg"));
      for (const type in given) clipboardData.setData(type, given[type]);
      return field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    }, texts);

  expect(await paste({ "text/plain": "1\t2", "text/html": "<table></table>" })).toBe(true);
  expect(await paste({})).toBe(false);
  await expect.poll(states(part)).toEqual(["ready"]);
  await part("attachment").locator("img").waitFor();
  await part("send").click();
  await sees("Hello.");

  const { data } = model.requests[0].messages[0].parts.find(({ type }) => type === "file");
  const size = await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const { width, height } = await createImageBitmap(new Blob([bytes]));
    return [width, height];
  }, data);
  expect(size).toEqual([2000, 500]);
  await part("image").waitFor();
  expect(await part("user-message").count()).toBe(0);
  expect(problems).toEqual([]);
});

it("keeps a dropped file through a reload, and uploads it once", async () => {
  const { page, part, input, say, sees } = await openChat();
  const uploads = uploadsOf(page);
  await dropFiles(input, { "notes.md": "# Notes" }, () =>
    page.locator("[data-dropping]").waitFor({ state: "attached" }),
  );
  await expect.poll(states(part)).toEqual(["ready"]);
  expect(await page.locator("[data-dropping]").count()).toBe(0);
  await page.reload();
  await expect.poll(states(part)).toEqual(["ready"]);
  await say("Read this");
  await sees("Hello.");
  expect(await sentNames(page)).toEqual(["notes.md"]);
  expect(uploads).toHaveLength(1);
});

it("gives back the text and the files of a message whose file is refused", async () => {
  const { page, part, input, say, model } = await openChat();
  const { open, opened } = gate();
  await page.route("**/files/*", (route) => opened.then(() => route.continue()));
  await pick(page, file("good.csv", "1"), file("blank.csv", "\n"));
  await say("Import these");
  await part("files").getByRole("progressbar").waitFor();
  open();

  await part("error").getByText("The file is empty.").waitFor();
  await expect.poll(states(part)).toEqual(["ready", "failed"]);
  expect(await input.inputValue()).toBe("Import these");
  await page.getByRole("button", { name: "Remove “blank.csv”" }).click();
  await input.press("Enter");
  await expect.poll(() => model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests[0].messages)).toContain("good.csv");
});

it("shows a returned image, and never makes a page of a returned SVG", async () => {
  const { page, part, say, sees, problems } = await openChat({
    csp,
    replies: ({ step }) => (step ? "Drawn." : call("draw")),
    script: `${DRAWN} agent.agentConfig = { name: "App", functions: [{ name: "draw", description: "Draws",
      handler: async () => [await drawn(300, 200), new File(["<svg></svg>"], "logo.svg", { type: "image/svg+xml" })] }] };`,
  });
  await say("Draw");
  await sees("Drawn.");
  await page.reload();
  const image = part("image").locator("img");
  await expect.poll(() => image.evaluate(({ naturalWidth }) => naturalWidth)).toBe(300);
  expect(await part("image").count()).toBe(1);

  const [download] = await Promise.all([page.waitForEvent("download"), part("file").click()]);
  expect(download.suggestedFilename()).toBe("logo.svg");
  expect(problems).toEqual([]);
});

it("says that the model can't see an image, before it is sent and after", async () => {
  const model = { ...scriptedModel([call("draw"), "Hello."]), sight: undefined };
  const script = `${DRAWN} agent.registry.register({ name: "draw", description: "Draws", handler: () => drawn(30, 30) });`;
  const { page, part, say, sees } = await openChat({ script, csp, server: { model } });
  const notice = "The assistant can't see what is in this file.";
  await page.evaluate(async () =>
    document.querySelector("rtc-agent").client.attach([await drawn(20, 20)]),
  );
  await part("attachment").getByText(notice).waitFor();
  await say("Look");
  await sees("Hello.");
  await page.locator(".mine").getByText(notice).waitFor();
  await part("assistant-message").getByText(notice).waitFor();
});

it("takes no files with no-attachments", async () => {
  const { part, input } = await openChat({
    html: `<rtc-agent server-url="SERVER" open no-attachments></rtc-agent>`,
  });
  const wasLeftAlone = await input.evaluate((field) => {
    const data = new DataTransfer();
    data.items.add(new File(["1"], "a.csv"));
    const init = { clipboardData: data, dataTransfer: data, cancelable: true, bubbles: true };
    const events = [new ClipboardEvent("paste", init), new DragEvent("drop", init)];
    return events.every((event) => field.dispatchEvent(event));
  });
  expect(wasLeftAlone).toBe(true);
  expect(await part("attach").count()).toBe(0);
});

it("frames a wide picture in a message closely", async () => {
  const { page, part, say } = await openChat({ csp, script: DRAWN });
  await page.evaluate(async () =>
    document.querySelector("rtc-agent").client.attach([await drawn(1600, 290)]),
  );
  await expect.poll(states(part)).toEqual(["ready"]);
  await say("Look");
  const widthOf = async (locator) => Math.round((await locator.boundingBox()).width);
  await expect.poll(() => widthOf(part("image").locator("img"))).toBe(218);
  expect(await widthOf(part("image"))).toBe(220);
});
