import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { focused, setUpChats } from "./chat.js";

const openChat = setUpChats();

/** The page's script runs once, as it does when it is in the head. */
const setUp = (swap) => `if (!window.calls) {
  window.calls = [];
  const nextPage = async () => new DOMParser().parseFromString(await (await fetch("/next")).text(), "text/html");
  agent.appLabel = "Grocer";
  agent.agentConfig = { name: "App", functions: [
    { name: "show", description: "Show", handler: () => calls.push("show"), render: () => "A teapot" },
    { name: "swap", description: "Swap", async handler() {
      calls.push("swap");
      ${swap};
      while (document.querySelector("h1").textContent !== "Next") await new Promise(requestAnimationFrame);
    } }] };
  agent.client.registerFunction("ping", () => calls.push("ping"), { description: "Ping" });
}`;

const TURBO = `import * as Turbo from "@hotwired/turbo";`;
const HTMX = `import htmx from "htmx.org";`;

it.each([
  ["a Turbo visit", TURBO, `Turbo.visit("/next")`],
  ["a Turbo morph", TURBO, "Turbo.morphBodyElements(document.body, (await nextPage()).body)"],
  ["an htmx swap", HTMX, `await htmx.ajax("GET", "/next", { target: "body", swap: "innerHTML" })`],
  [
    "an htmx swap that adds before it removes",
    HTMX,
    `await htmx.ajax("GET", "/next", { target: "main", select: "main", swap: "outerHTML" })`,
  ],
  [
    "an htmx morph",
    HTMX,
    `await htmx.ajax("GET", "/next", { target: "body", swap: "innerMorph" })`,
  ],
  [
    "Idiomorph",
    `import { Idiomorph } from "idiomorph";`,
    `Idiomorph.morph(document.querySelector("main"), (await nextPage()).querySelector("main"))`,
  ],
  [
    "Alpine's morph, which Livewire uses",
    `import Alpine from "alpinejs"; import morph from "@alpinejs/morph"; Alpine.plugin(morph);`,
    `Alpine.morph(document.querySelector("main"), (await nextPage()).querySelector("main").outerHTML)`,
  ],
])("goes on with its turn, functions and cards through %s", async (_, library, swap) => {
  const { page, part, say, sees, model, problems } = await openChat({
    html: `<rtc-agent server-url="SERVER"></rtc-agent>`,
    imports: `import "pagehand/element"; ${library}`,
    script: setUp(swap),
    csp: "",
    replies: [call("show"), call("swap"), call("ping"), "Finished."],
  });
  await part("launcher").click();
  await say("Go");
  await sees("Finished.");
  expect(await page.evaluate("calls")).toEqual(["show", "swap", "ping"]);
  expect(model.requests.flatMap(({ results }) => results.map(({ status }) => status))).toEqual([
    "success",
    "success",
    "success",
  ]);
  expect(await part("title").innerText()).toBe("Grocer");
  expect(await page.getByText("A teapot").isVisible()).toBe(true);
  await expect.poll(() => focused(page)).toBe("Message");
  expect(problems).toEqual([]);
});

it("shows each card once on a page that Turbo restores from its cache", async () => {
  const { page, part, say, sees } = await openChat({
    html: `<rtc-agent server-url="SERVER"></rtc-agent>`,
    imports: `import "pagehand/element"; ${TURBO}`,
    script: setUp(`Turbo.visit("/next")`),
    csp: "",
    replies: [call("show"), "Shown.", call("swap"), "Finished."],
  });
  await part("launcher").click();
  await say("Show");
  await page.getByText("A teapot").waitFor();
  await say("Go");
  await sees("Finished.");
  await page.goBack();
  await page.getByRole("heading", { name: "Shop" }).waitFor();
  await sees("Finished.");
  expect(await page.getByText("A teapot").count()).toBe(1);
});

it("still closes when the page removes `open` on purpose", async () => {
  const { page, part } = await openChat({ html: `<rtc-agent server-url="SERVER"></rtc-agent>` });
  await part("launcher").click();
  await part("panel").waitFor();
  await page.evaluate(`document.querySelector("rtc-agent").removeAttribute("open")`);
  await part("launcher").waitFor();
});

it("gives its functions to no element that comes later", async () => {
  const { page } = await openChat({
    script: `agent.agentConfig = { name: "App", functions: [{ name: "ping", description: "Ping", handler() {} }] };`,
  });
  const names = await page.evaluate(`(async () => {
    const later = () => new Promise((resolve) => setTimeout(resolve));
    document.querySelector("rtc-agent").remove();
    await later();
    const next = document.body.appendChild(document.createElement("rtc-agent"));
    await later();
    return next.client.getRegisteredFunctions();
  })()`);
  expect(names).toEqual([]);
});
