// What the other tests of this folder rely on, shown on pages without Pagehand.
import { expect, onTestFinished, test } from "vitest";
import { describeEngines } from "../support/engines/describe-engines.js";
import { serveSite } from "../support/site.js";

const PAGE = {
  html: "<input>",
  script: `window.seen = [];
    addEventListener("pageshow", (event) => seen.push(event.persisted ? "restored" : "loaded"));
    for (const type of ["click", "keydown"])
      addEventListener(type, (event) => event.isTrusted && seen.push(event.key ?? type));`,
};

describeEngines((browser) => {
  async function openPage() {
    const site = await serveSite({ "/a": PAGE, "/b": PAGE, "/blank": "" });
    onTestFinished(site.close);
    return browser.open(`${site.url}/a`);
  }

  test("going back restores the page from the cache, and a reload doesn't", async () => {
    const tab = await openPage();
    await tab.go("/b");
    await tab.back();
    await expect.poll(() => tab.run(() => seen)).toEqual(["loaded", "restored"]);
    await tab.reload();
    await expect.poll(() => tab.run(() => seen)).toEqual(["loaded"]);
  });

  test("clicks and keys are the browser's own", async () => {
    const tab = await openPage();
    await tab.click("input");
    await tab.type("a b");
    await tab.press("Enter");
    await expect.poll(() => tab.run(() => seen)).toEqual(["loaded", "click", ..."a b", "Enter"]);
    expect(await tab.withElements("input", ([input]) => input.value)).toBe("a b");
  });

  test("a duplicate starts with a copy of the tab's storage, and shares the origin's", async () => {
    const tab = await openPage();
    await tab.run(() => sessionStorage.setItem("note", "first"));
    const copy = await tab.duplicate();
    expect(await copy.run(() => sessionStorage.note)).toBe("first");
    await copy.run(() => [sessionStorage, localStorage].map((it) => it.setItem("note", "second")));
    await expect.poll(() => tab.run(() => localStorage.note)).toBe("second");
    expect(await tab.run(() => [sessionStorage.note, document.hidden])).toEqual(["first", false]);
    await expect(tab.run(() => missing)).rejects.toThrow(/missing/);
  });
});
