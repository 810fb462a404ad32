// A page in which a test sets up some HTML and calls `actOnPage` on it, in any engine.
import { expect } from "vitest";
import { serveSite } from "../support/site.js";

export interface ActCase {
  html: string;
  /** Runs in the page after the HTML is in. `$` finds an element, and `log` collects values. */
  script?: string;
  /** `[action, part of the element's line in readPage, value, part of the place's line]`. */
  actions: [string, string?, unknown?, string?][];
  /** Options for `registerPageControl`, as source. By default nobody is asked. */
  options?: string;
  /** Runs in the page when an approval waits, before it is given. */
  beforeApproval?: string;
  fails?: boolean;
  says?: (string | RegExp)[];
  omits?: string[];
  log?: unknown[];
  /** An expression, and what it must give afterwards. */
  state?: [string, unknown];
  /** The approvals that were asked for, each with the fields that matter. */
  asks?: object[];
}

const SCRIPT = `
  import { AgentClient } from "pagehand";
  import { registerPageControl } from "pagehand/page";
  const client = new AgentClient({ baseUrl: location.origin });
  let unregister;
  window.runCase = async ({ html, script = "", actions, options, beforeApproval = "", state }) => {
    unregister?.();
    document.body.replaceWith(Object.assign(document.createElement("body"), { innerHTML: html }));
    scrollTo(0, 0);
    const log = (window.log = []);
    window.$ = (selector) => document.querySelector(selector);
    const run = (source) => new (async () => {}).constructor(source)();
    await run(script);
    unregister = registerPageControl(client, await run("return " + (options ?? "{ approval: false }")));

    const lines = (await client.callFunction("readPage")).result.split("\\n");
    const refOf = (part) => {
      if (!part || /^e\\d+$/.test(part)) return part;
      const ref = lines.find((line) => line.includes(part) && line.includes("[ref="))?.match(/ref=(\\w+)/);
      if (!ref) throw new Error(part + " has no ref in:\\n" + lines.join("\\n"));
      return ref[1];
    };
    const asks = [];
    const stopListening = client.on("function:awaiting-approval", async ({ invocationId }) => {
      await null;
      const { question, changed, onPage } = client.getSnapshot().approvals[0];
      asks.push({ question, changed, alwaysAsks: onPage.alwaysAsks });
      if (asks.length > 1) return client.rejectFunction(invocationId);
      await run(beforeApproval);
      client.approveFunction(invocationId);
    });
    const outcome = await client.callFunction("actOnPage", {
      actions: actions.map(([action, on, value, to]) => ({
        action, ref: refOf(on) ?? undefined, value: value ?? undefined, to: refOf(to),
      })),
    });
    stopListening();
    return { outcome, log, asks, state: state && (await run("return " + state[0])) };
  };`;

export function serveLab(extraScript = "") {
  return serveSite(
    { "/": `${extraScript}\n${SCRIPT}` },
    {
      fallback(request, response) {
        const answer = () => response.writeHead(200, { "content-type": "text/plain" }).end("Saved");
        // Longer than the page must be quiet to count as settled.
        setTimeout(answer, request.url === "/slow" ? 300 : 0);
      },
    },
  );
}

/** What is sent to the page, which takes only JSON. */
export function inputOf({ says, ...rest }: ActCase) {
  return rest;
}

export function expectCase(given: ActCase, { outcome, log, asks, state }) {
  const text = outcome.result ?? outcome.error;
  expect(outcome.status === "success", text).toBe(!given.fails);
  for (const part of given.says ?? []) expect(text).toMatch(part);
  for (const part of given.omits ?? []) expect(JSON.stringify([text, asks])).not.toContain(part);
  if (given.log) expect(log, text).toEqual(given.log);
  if (given.state) expect(state, text).toEqual(given.state[1]);
  expect(asks).toMatchObject(given.asks ?? []);
}
