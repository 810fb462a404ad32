import { afterAll, beforeAll, describe, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { expectCase, inputOf, serveLab } from "./act-lab.js";
import { ACTION_CASES } from "./action-cases.js";
import { SAFETY_CASES } from "./safety-cases.js";

const FRAMEWORKS = `
  import { useState } from "react";
  import { flushSync } from "react-dom";
  import { createRoot } from "react-dom/client";
  import { createApp, h, ref, vModelText, withDirectives } from "vue";

  function Form() {
    const [all, setAll] = useState({ name: "", gift: false, size: "S", volume: "0" });
    const set = (change) => setAll({ ...all, ...change });
    return <>
      <input aria-label="Name" value={all.name} onChange={(e) => set({ name: e.target.value.toUpperCase() })} />
      <input aria-label="Gift" type="checkbox" checked={all.gift} onChange={(e) => set({ gift: e.target.checked })} />
      <select aria-label="Size" value={all.size} onChange={(e) => set({ size: e.target.value })}><option>S</option><option>L</option></select>
      <input aria-label="Volume" type="range" value={all.volume} onChange={(e) => set({ volume: e.target.value })} />
      <output>{Object.values(all).join(" ")}</output>
    </>;
  }
  window.mountReact = (at) => flushSync(() => createRoot(at).render(<Form />));
  window.mountVue = (at) => {
    const name = ref("");
    const props = { "aria-label": "Name", "onUpdate:modelValue": (value) => (name.value = value) };
    const render = () => [withDirectives(h("input", props), [[vModelText, name.value]]), h("output", name.value)];
    createApp({ render }).mount(at);
  };`;

let browser: Awaited<ReturnType<typeof launchBrowser>>;
let site: Awaited<ReturnType<typeof serveLab>>;
beforeAll(async () => {
  [browser, site] = await Promise.all([launchBrowser(), serveLab(FRAMEWORKS)]);
});
afterAll(() => Promise.all([browser.close(), site.close()]));

/** Most of a case is waiting, so a few run at once, each in a page that is free. */
const freePages = [];

async function openPage() {
  const page = await browser.newPage();
  await page.goto(site.url);
  return page;
}

describe.each([
  ["actions", ACTION_CASES],
  ["safety", SAFETY_CASES],
])("%s", (_, cases) => {
  test.concurrent.each(Object.entries(cases))("%s", async (_, given) => {
    const page = freePages.pop() ?? (await openPage());
    const seen = await page.evaluate((input) => window.runCase(input), inputOf(given));
    freePages.push(page);
    expectCase(given, seen);
  });
});
