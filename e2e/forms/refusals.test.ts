// A form that the server or the page turns down must not show as submitted.
import { expect, test } from "vitest";
import { inSteps, setUpFormPages } from "./form-page.js";

const open = setUpFormPages();

const CHAT = `<rtc-agent server-url="SERVER" forms open></rtc-agent>`;
const TAKEN = `aria-invalid="true" aria-describedby="why"`;
const form = ({ attributes = `method="post" action="/join"`, field = "", name = "join" } = {}) =>
  `<main><form toolname="${name}" toolautosubmit ${attributes}>
    <label>Name <input name="name" ${field}></label><p id="why">Is taken</p><button>Join</button></form></main>`;
const seeOther = { status: 303, headers: { location: "/next" } };

test.each([
  [
    "a 422",
    { "/join": { status: 422, body: form({ field: TAKEN }) + CHAT } },
    ["Failed", "not-done", /refused.*422.*Name: Is taken/s],
  ],
  [
    "the form again, with errors",
    { "/join": form({ field: TAKEN }) + CHAT },
    ["Failed", "not-done", /Name: Is taken/],
  ],
  ["a 500", { "/join": { status: 500, body: CHAT } }, ["Failed", "possibly-done", /HTTP 500/]],
  [
    "a redirect to a missing page",
    { "/join": seeOther, "/next": { status: 404, body: CHAT } },
    ["Failed", "possibly-done", /HTTP 404/],
  ],
  [
    "another form's errors",
    { "/join": form({ name: "other", field: TAKEN }) + CHAT },
    ["Submitted", "done", /Don't submit it again/],
  ],
])("the card and the model agree on a submit that loads %s", async (_, routes, expected) => {
  const [state, effect, told] = expected;
  const { page, model, send, received } = await open(form() + CHAT, {
    use: ["element"],
    replies: inSteps(["join", { name: "ada" }]),
    routes,
  });
  await send();
  await page.getByText("Finished.").first().waitFor();
  const card = page.locator("[part=call]");
  expect(await card.locator(".state").textContent()).toBe(state);
  expect(await card.getAttribute("data-effect")).toBe(effect);
  if (state === "Failed") expect(await card.textContent()).toMatch(told);

  const [result] = model.requests[1].results;
  expect(result.error ?? result.result.note).toMatch(told);
  expect("effect" in result).toBe(effect === "possibly-done");
  expect(received.filter((line) => line.startsWith("POST"))).toEqual(["POST /join name=ada"]);
});

const post = (path) => `await fetch('${path}', { method: 'POST' });`;

test.each([
  ["is refused", post("/refused"), "error", undefined, /refused.*422.*Is taken/s],
  ["breaks the server", post("/broken"), "error", true, /HTTP 500/],
  ["is redirected to a missing page", post("/moved"), "error", true, /HTTP 404/],
  ["is saved in part", post("/saved") + post("/refused"), "error", true, /HTTP 422/],
  ["gets a field marked", "this.name.ariaInvalid = true; this.append('!')", "error", true, /Name/],
  ["works at its second try", post("/second") + post("/second"), "success", undefined, /submitted/],
])("a script's submit that %s is reported as that", async (_, script, status, started, told) => {
  let tries = 0;
  const attributes = `onsubmit="event.preventDefault(); (async () => { ${script} })()"`;
  const { run } = await open(form({ attributes }), {
    routes: {
      "/refused": { status: 422 },
      "/broken": { status: 500 },
      "/moved": seeOther,
      "/saved": "",
      "/second": () => ({ status: ++tries === 1 ? 401 : 200 }),
    },
  });
  const outcome = await run("join", { name: "ada" });
  expect([outcome.status, outcome.started]).toEqual([status, started]);
  expect(outcome.error ?? outcome.result.note).toMatch(told);
});

test("a clock on the page doesn't make a submit of one that the user cancelled", async () => {
  const attributes = `method="post" action="/join" onsubmit="return confirm('Sure?')"`;
  const clock = `<time></time><script>
    setInterval(() => (document.querySelector("time").textContent = performance.now()), 400);
  </script>`;
  const { run, received } = await open(form({ attributes }) + clock);
  expect(await run("join")).toMatchObject({
    status: "error",
    error: expect.stringContaining("It was cancelled"),
  });
  expect(received).toEqual([]);
});
