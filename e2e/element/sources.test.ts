import { expect, it } from "vitest";
import { BASE, folderOf, REFUNDS } from "../help/help-scene.js";
import { setUpChats } from "./chat.js";

const openChat = setUpChats();

it("lists the help pages that an answer links to, with code that loads on use, and again after a reload", async () => {
  const folder = folderOf({ "refunds.md": REFUNDS, "b.md": "---\ntitle: <b>Tags</b>\n---\nText" });
  const { page, say, sees, requests, problems } = await openChat({
    imports: "",
    html: `<script type="module" src="SERVER/pagehand.js"></script><rtc-agent open></rtc-agent>`,
    server: { knowledge: { folder, baseUrl: BASE } },
    replies: ({ userText }) =>
      userText === "Hello"
        ? "Welcome."
        : `See [this](${BASE}/refunds#gift-cards), [that](${BASE}/b) and [more](${BASE}/made-up).`,
  });
  await say("Hello");
  await sees("Welcome.");
  expect(requests.filter((url) => url.includes("pagehand-sources"))).toEqual([]);

  const links = page.getByRole("list", { name: "Sources" }).getByRole("link");
  async function expectSources() {
    await links.first().waitFor();
    const shown = await links.evaluateAll((all) =>
      all.map((a) => [a.textContent, a.href, a.target]),
    );
    expect(shown).toEqual([
      ["Refunds › Gift cards", `${BASE}/refunds#gift-cards`, "_blank"],
      ["<b>Tags</b>", `${BASE}/b`, "_blank"],
    ]);
  }
  await say("Vouchers?");
  await expectSources();
  expect(requests.filter((url) => url.includes("pagehand-sources"))).toHaveLength(1);
  await page.reload();
  await expectSources();
  expect(problems).toEqual([]);
});
