import { describe, expect, test } from "vitest";
import { problemLogger, startAgent } from "./agents.js";
import { connect, opening, pageWith } from "./api.js";
import { PROTOCOLS, sayHello } from "./protocols.js";

const jwt = { secret: "a secret of thirty-two bytes or more" };
const storeIsDown = () => Promise.reject(new Error("Timed out"));
const forwarded = { "x-forwarded-for": "192.0.2.8" };

/** Sends the same message three times, and returns the last reply with all that was logged. */
async function sendThrice(options, caller, page = pageWith()) {
  const logger = problemLogger();
  const user = connect(startAgent({ ...options, logger }), caller);
  await user.turn(opening("Hi", page));
  await user.turn(opening("Hi", page));
  return { ...(await user.turn(opening("Hi", page))), lines: logger.lines };
}

describe("the owner is told once what to do", () => {
  test.each([
    [
      "about a proxy that isn't trusted",
      { address: "10.0.0.1", headers: forwarded },
      { peer: "10.0.0.1", message: expect.stringContaining("trustedProxies") },
    ],
    [
      "about a proxy's request without an address",
      { headers: forwarded },
      { message: expect.stringContaining("{ address }") },
    ],
    [
      "about an origin",
      { headers: { origin: "https://app.example" } },
      { origin: "https://app.example", message: expect.stringContaining("allowedOrigins") },
    ],
  ])("%s", async (_, caller, line) => {
    expect((await sendThrice({}, caller)).lines).toMatchObject([line]);
  });

  test("about a page's context, while its developer gets the figures", async () => {
    const page = { ...pageWith(), context: { cart: { data: "x".repeat(40_000) } } };
    const { error, lines } = await sendThrice({}, {}, page);
    expect(error.message).toMatch(/400\d\d characters, and the limit is 32000/);
    expect(lines).toMatchObject([{ message: expect.stringContaining("contextCharacters") }]);
  });

  test("about a token, while the person is only asked to sign in", async () => {
    const { error, lines } = await sendThrice({ jwt }, { headers: { authorization: "Bearer x" } });
    expect(error.message).toBe("Your sign-in isn't valid. Please sign in again.");
    expect(lines).toMatchObject([{ reason: "ERR_JWS_INVALID" }]);
  });

  test("about authenticate, while the person is only asked to try again", async () => {
    const { error, lines } = await sendThrice({ authenticate: storeIsDown }, {});
    expect(error.message).toBe("Your sign-in couldn't be checked just now. Please try again.");
    expect(lines).toMatchObject([{ stack: expect.stringContaining("logs.test.ts") }]);
  });
});

test.each([
  ["a trusted proxy", "10.0.0.1"],
  ["a host that passes on the header's address", "192.0.2.8"],
])("nothing is logged about %s", async (_, address) => {
  const reply = await sendThrice({ trustedProxies: ["10.0.0.1"] }, { address, headers: forwarded });
  expect([reply.status, reply.lines]).toEqual([200, []]);
});

test.each(PROTOCOLS)(
  "under %s a failed sign-in check isn't a missing sign-in",
  async (protocol) => {
    const outcomes = [storeIsDown, () => undefined].map((authenticate) =>
      sayHello(startAgent({ authenticate }), protocol),
    );
    expect(await Promise.all(outcomes)).toEqual(["authentication_failed", "sign_in_required"]);
  },
);
