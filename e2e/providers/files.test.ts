import { describe, expect, test } from "vitest";
import { startAgent } from "../server/agents.js";
import { answerOf, connect, followUp, opening, withFiles } from "../server/api.js";
import { gif, pdf, png } from "../support/sample-files.js";
import {
  anthropic,
  compatible,
  google,
  MODEL_OBJECTS,
  PROVIDERS,
  startProvider,
} from "./providers.js";
import { refuseIf } from "./servers/strict-server.js";

const GATEWAY_MODELS = ["anthropic/claude-sonnet-5", "google/gemini-3-flash", "mistral-small"];

async function start(provider, script) {
  const { vendor, option } = await startProvider(provider, script);
  const user = connect(startAgent({ model: option, limits: { modelRetries: 0 } }));
  const upload = async (bytes, stated = {}) => (await user.upload(bytes, stated)).file;
  /** Sends a message with these files, and gives the request and the turn. */
  async function send(request, ...contents) {
    const files = [];
    for (const bytes of contents) files.push(await upload(bytes, { name: "reçu (1)" }));
    return { ...request, turn: (await user.turn(withFiles(request, ...files))).turn };
  }
  return { vendor, user, upload, send };
}

const sentFiles = ({ requests }) => requests.at(-1).files.map(({ bytes }) => bytes);
const sentText = ({ requests }) => JSON.stringify(requests.at(-1).body);
const warningsOf = ({ turn }) => turn.warnings?.map(({ message }) => message) ?? [];

describe.each([...PROVIDERS, ...MODEL_OBJECTS, ...GATEWAY_MODELS.map(compatible)])(
  "$name",
  (provider) => {
    test("gets images and PDFs in messages and in results, and keeps them as the conversation goes on", async () => {
      const { vendor, user, upload, send } = await start(provider, [
        {
          reasoning: "Hm.",
          calls: [
            { name: "ping", args: {} },
            { name: "ping", args: {} },
          ],
        },
        { reasoning: "So.", text: "Seen." },
        { text: "Still here." },
      ]);
      const first = await send(opening(""), png(), pdf());
      expect(vendor.requests[0].files).toEqual([
        { mediaType: "image/png", bytes: png() },
        { mediaType: "application/pdf", bytes: pdf() },
      ]);

      const chart = await upload(png({ width: 3 }), { for: "result" });
      const report = await upload(pdf(2), { for: "result", name: "report.pdf" });
      const [one, two] = first.turn.steps[0].calls.map(({ id }) => id);
      const results = {
        [one]: { status: "success", result: { chart, report }, files: [chart, report] },
        [two]: { status: "success", result: "pong" },
      };
      expect(answerOf((await user.turn({ ...first.ids, results })).turn)).toBe("Seen.");
      const next = await send(followUp(first));

      expect([answerOf(next.turn), vendor.refusals]).toEqual(["Still here.", []]);
      expect(sentFiles(vendor)).toEqual([png(), pdf(), png({ width: 3 })]);
      expect(sentText(vendor)).toContain("report.pdf");
    });

    test("is shown a PDF that it asks for", async () => {
      const { vendor, user, upload, send } = await start(provider, []);
      const report = await upload(pdf(2), { for: "result" });
      const args = { name: "history:read_file", arguments: { id: report.id } };
      vendor.script = [
        { calls: [{ name: "ping", args: {} }] },
        { calls: [{ name: "call_function", args }] },
        { text: "Two pages." },
      ];
      const { ids, turn } = await send(opening());
      const outcome = { status: "success", result: report, files: [report] };
      await user.turn({ ...ids, results: { [turn.steps[0].calls[0].id]: outcome } });
      expect([sentFiles(vendor), vendor.refusals]).toEqual([[pdf(2)], []]);
    });
  },
);

test.each([
  ["Gemini and a GIF", google, gif, /this kind of file/],
  ["Claude and a very wide image", anthropic, () => png({ width: 8_001 }), /too large/],
  ["Claude and an image of 4 MB", anthropic, () => png({ padding: 4 * 2 ** 20 }), /too large/],
  ["Claude and 101 pages", anthropic, () => pdf(101), /too large/],
])(
  "%s: the file isn't sent, and the model and the user are told",
  async (_, provider, make, cause) => {
    const { vendor, send } = await start(provider, [{ text: "Sorry." }]);
    const reply = await send(opening(), make(), png());
    expect([sentFiles(vendor), vendor.refusals]).toEqual([[png()], []]);
    expect(sentText(vendor)).toMatch(cause);
    expect(warningsOf(reply)).toEqual([expect.stringMatching(cause)]);
    expect(reply.turn.unseenFiles).toEqual([reply.turn.files[0].id]);
  },
);

test("old images make room for new ones before Claude's limit on many images applies", async () => {
  const { vendor, send } = await start(anthropic, [{ reasoning: "Hm.", text: "Seen." }]);
  const images = (from) => Array.from({ length: 8 }, (_, index) => png({ width: from + index }));
  const first = await send(opening(), ...images(2_100));
  await send(followUp(first), ...images(2_200));
  const last = await send(followUp(first), ...images(2_300));
  expect([vendor.refusals, warningsOf(last)]).toEqual([[], []]);
  expect(sentFiles(vendor).slice(-8)).toEqual(images(2_300));
  expect(sentText(vendor)).toContain("left out to save space");
});

test("a request stays within Gemini's 20 MB, and the model is told how to see the rest", async () => {
  const { vendor, send } = await start(google, [{ text: "Seen." }]);
  const large = png({ padding: 7_600_000 });
  await send(opening(), large, large);
  expect([sentFiles(vendor).length, vendor.refusals]).toEqual([1, []]);
  expect(sentText(vendor)).toMatch(/no room for it.*history:read_file/);
});

describe("a server that refuses a file", () => {
  test("is asked again with the rest, and never gets that file again", async () => {
    const { vendor, send } = await start(compatible(), [{ text: "Seen." }]);
    vendor.rule = (body) => refuseIf(JSON.stringify(body).includes("file_data"), "Unknown part");
    const first = await send(opening(), png(), pdf());
    expect(warningsOf(first)).toEqual([expect.stringContaining("refused the file")]);
    const next = await send(followUp(first));
    expect([answerOf(next.turn), warningsOf(next)]).toEqual(["Seen.", []]);
    expect([sentFiles(vendor), vendor.refusals]).toEqual([[png()], ["Unknown part"]]);
  });

  test("isn't taken for one if it fails without the file too", async () => {
    const { vendor, send } = await start(compatible(), [{ fail: 500 }]);
    const first = await send(opening(), png());
    expect([first.turn.status, warningsOf(first)]).toEqual(["ERROR", []]);
    vendor.script = [{ text: "Seen." }];
    await send(followUp(first));
    expect(sentFiles(vendor)).toEqual([png()]);
  });

  test("may only have been down, so the model can ask for the file again", async () => {
    const { vendor, send } = await start(compatible(), [{ fail: 500 }, { text: "Sorry." }]);
    const first = await send(opening(), png());
    expect(warningsOf(first)).toEqual([expect.stringContaining("failed to answer")]);
    expect(sentText(vendor)).toMatch(/try again.*history:read_file/);

    const args = { name: "history:read_file", arguments: { id: first.turn.files[0].id } };
    vendor.script = [{ calls: [{ name: "call_function", args }] }, { text: "Seen." }];
    await send(followUp(first));
    expect(sentFiles(vendor)).toEqual([png()]);
  });
});
