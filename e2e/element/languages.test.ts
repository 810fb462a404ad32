import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { english } from "../../src/element/languages/english.js";
import { LANGUAGES } from "../../src/element/languages/languages.js";
import { setUpChats } from "./chat.js";

const openChat = setUpChats();

const placeholders = (text) => new Set((text.other ?? text).match(/{\w+}/g));

describe.each([...LANGUAGES])("%s", (code, load) => {
  it("has English's placeholders in each text, and a form for each count", async () => {
    const rules = new Intl.PluralRules(code);
    const categories = new Set(Array.from({ length: 200 }, (_, index) => rules.select(index + 1)));
    for (const [key, text] of Object.entries((await load()).strings)) {
      const expected = placeholders(english[key]);
      expect(placeholders(text), key).toEqual(expected);
      if (typeof text === "string") continue;
      expect(new Set(Object.keys(text)), key).toEqual(new Set([...categories, "other"]));
      // A form may spell its number out, as Arabic does for one and two.
      for (const form of Object.values(text))
        expect(placeholders(`${form} {count}`), key).toEqual(expected);
    }
  });
});

it("fetches only the language in use, and lays Arabic out from the right", async () => {
  const { page, sees, part, requests, problems } = await openChat({
    imports: "",
    html: `<script type="module" src="SERVER/pagehand.js"></script><rtc-agent lang="ar-EG" open></rtc-agent>`,
  });
  const fetched = () =>
    requests.flatMap((url) => /pagehand-(\w+(ish|an|ese|ic|nch))-/.exec(url)?.[1] ?? []);
  const left = async () => (await part("panel").boundingBox()).x;
  await sees("كيف يمكنني مساعدتك؟");
  expect([fetched(), await left()]).toEqual([["arabic"], 20]);

  await page.evaluate(`document.querySelector("rtc-agent").lang = "pt_BR"`);
  await sees("Como posso ajudar?");
  expect(fetched()).toEqual(["arabic", "portuguese"]);
  expect(await left()).toBeGreaterThan(20);
  expect(problems).toEqual([]);
});

it("chooses plural forms by the language's rules, in an app's own texts too", async () => {
  const code = "for (let n = 0; n < 3; n++) await rtcAgent.cart.add({});";
  const { page, say, sees } = await openChat({
    replies: [call("script", { code }), "Added."],
    script: `agent.registry.createGroup({ name: "cart", functions: [{ name: "add", description: "Add", handler() {} }] });`,
  });
  await say("Add three");
  await sees("Added.");
  await page.evaluate(`document.documentElement.lang = "ru"`);
  await sees("3 действия");
  await page.evaluate(`document.documentElement.lang = "pl";
    document.querySelector("rtc-agent").strings = { calls: { few: "{count} akcje", other: "{count} akcji" } }`);
  await sees("3 akcje");
});
