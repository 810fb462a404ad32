import { describe, expect, test } from "vitest";
import { stage } from "./stage.js";

const FLAGS =
  "Object.assign(window, { __VUE_OPTIONS_API__: true, __VUE_PROD_DEVTOOLS__: false, __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: true })";

const { open } = stage((url) => {
  const page = (file) => ({
    html: `<script>${FLAGS}</script><div id="app"></div>`,
    script: `import { start } from "./e2e/frameworks/${file}"; start("${url}");`,
  });
  return { "/react": page("react-routes.jsx"), "/vue": page("vue-routes.js") };
});

const navigate = (page) => ["navigateToPage", { page }];

describe.each(["/react", "/vue"])("navigateToPage in %s", (app) => {
  test("waits for a route whose data comes long after its address", async () => {
    const { play } = await open(app);
    const { results } = await play([navigate("streamed"), ["read"]]);
    expect(results.map(({ result }) => result)).toEqual([
      { navigatedTo: "/streamed" },
      "/streamed 0",
    ]);
  });

  test("says so when a route sends the user back", async () => {
    const { play } = await open(app);
    const { results } = await play([navigate("guarded")]);
    expect(results[0].result).toEqual({ navigatedTo: `${app}#/`, requested: "/guarded" });
  });
});

test("a navigation that a guard of Vue Router stops is no success", async () => {
  const { play } = await open("/vue");
  const { results } = await play([navigate("blocked")]);
  expect(results).toMatchObject([
    { status: "error", error: "The app didn't open /blocked. The user is at /vue#/." },
  ]);
});

describe("a Server Action", () => {
  test("has its new data on the page before the next call and the next step", async () => {
    const { play } = await open("/react");
    const { results, messages } = await play([["save"], ["read"], ["save"], ["read"], ["save"]]);
    expect([results[1].result, results[3].result]).toEqual(["/ 1", "/ 2"]);
    expect(JSON.stringify(messages)).toContain("The count is 3");
  });

  test("that redirects has succeeded, and so has such an undo", async () => {
    const { page, play } = await open("/react");
    const { results } = await play([["create"], ["read"]]);
    expect(results).toMatchObject([
      { status: "success", result: { redirectedTo: "/streamed" } },
      { status: "success", result: "/streamed 1" },
    ]);
    const undone = await page.evaluate(() => {
      const { parts } = client.getSnapshot().messages.at(-1);
      return client.undo(parts[0].call.invocationId);
    });
    expect(undone).toMatchObject({ undo: { status: "undone" } });
  });

  test("whose redirect doesn't arrive says where the user still is", async () => {
    const { play } = await open("/react");
    const { results } = await play([["create", { to: "/stalled" }]]);
    const note = "That page is taking long to load, and may still come. The user is at /react.";
    expect(results).toMatchObject([
      { status: "success", result: { redirectedTo: "/stalled", note } },
    ]);
  });

  test("that refuses says why", async () => {
    const { play } = await open("/react");
    const digests = [401, 403, 404].map((status) => `NEXT_HTTP_ERROR_FALLBACK;${status}`);
    const errors = [];
    for (const digest of [...digests, "12345"])
      errors.push((await play([["fail", { digest }]])).results[0].error);
    expect(errors).toEqual([
      "The user isn't signed in (401).",
      "The user isn't allowed to do this (403).",
      "What the call refers to wasn't found (404).",
      "Omitted",
    ]);
  });
});
