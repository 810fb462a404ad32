// These load the built modules from the real server, so they need `npm run build` first.
import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { setUpChats } from "./chat.js";

const openChat = setUpChats();

const shop = (replies) => ({
  replies,
  imports: "",
  html: `<script type="module" src="SERVER/pagehand.js"></script><rtc-agent open></rtc-agent>`,
  script: `agent.agentConfig = { name: "App", functions: [{ name: "book", description: "Book",
    requiresApproval: true, handler: () => "booked", undo: () => {} }] };`,
});

/** Fails each download of one chunk. The function that it gives ends that, once two have failed. */
async function withhold(page, chunk) {
  const pattern = `**/pagehand-${chunk}-*`;
  let failures = 0;
  await page.route(pattern, (route) => {
    failures++;
    return route.abort();
  });
  return async () => {
    await expect.poll(() => failures).toBeGreaterThan(1);
    await page.unroute(pattern);
  };
}

it("waits while offline at the first message, and then shows all", async () => {
  const { page, say, sees, part } = await openChat(shop([call("book"), "Booked."]));
  await part("input").waitFor();
  let probes = 0;
  page.on("requestfailed", (request) => {
    if (request.method() === "HEAD") probes++;
  });
  await page.context().setOffline(true);
  await say("Book it");
  await expect.poll(() => probes).toBeGreaterThan(2);
  expect(await part("panel").innerText()).not.toContain("Reload");
  await page.context().setOffline(false);
  await part("approve").click();
  await sees("Booked.");
});

it("gets each part of a conversation once it can be fetched again", async () => {
  const reply = "**注意：**见 www.example.com";
  const { page, say, sees, part } = await openChat(shop([call("book"), reply]));
  const release = {};
  for (const chunk of ["asking", "undo-bar", "autolinks", "cjk-emphasis", "message-forms"])
    release[chunk] = await withhold(page, chunk);

  await say("Book it");
  await release.asking();
  await part("approve").click();
  await sees(reply);
  await Promise.all([release["undo-bar"](), release.autolinks(), release["cjk-emphasis"]()]);
  await page.getByRole("button", { name: "Undo" }).waitFor();
  await page.getByRole("link", { name: "www.example.com" }).waitFor();
  await page.locator(".markdown strong").waitFor();

  await part("user-message").hover();
  await page.getByRole("button", { name: "Edit" }).click();
  await release["message-forms"]();
  await expect.poll(() => page.locator("textarea").count()).toBe(2);
  expect(await page.getByRole("alert").count()).toBe(0);
});

it("gets files, history, a language and the handling of focus in the same way", async () => {
  const { page, sees, part } = await openChat(shop(["Hello."]));
  const release = {};
  for (const chunk of ["interaction", "file-parts", "history-list", "german"])
    release[chunk] = await withhold(page, chunk);
  await page.reload();

  const file = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("a") };
  await page.locator("input[type=file]").setInputFiles(file);
  await Promise.all([release["file-parts"](), release.interaction()]);
  await sees("notes.txt");

  await page.getByRole("button", { name: "History" }).click();
  await page.locator("[part=back]:focus").waitFor();
  await release["history-list"]();
  await page.locator("pagehand-history").waitFor({ state: "attached" });

  await page.evaluate(() => document.documentElement.setAttribute("lang", "de"));
  await release.german();
  await expect.poll(() => part("title").textContent()).toMatch(/Assistent|Verlauf/);
});
