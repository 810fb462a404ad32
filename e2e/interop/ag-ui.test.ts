import { ModelError } from "pagehand/server";
import { call } from "pagehand/testing";
import { describe, expect, test, vi } from "vitest";
import { connectAgUi } from "./ag-ui-agent.js";
import { describeServers, stallingModel } from "./start-server.js";

const paris = call("weather", { city: "Paris" });
const stock = { name: "stock", description: "Stock", handler: () => ({ left: 7 }) };
const userTexts = ({ messages }) =>
  messages.filter(({ role }) => role === "user").map(({ parts }) => parts[0].text);

describeServers((startServer) => {
  describe("HttpAgent", () => {
    test("goes through a tool call, its result and the answer", async () => {
      const server = await startServer([
        { text: ["Let me ", "look."], delayMs: 1, ...paris },
        ({ results }) => `It is ${results[0].result}.`,
        "Bye.",
      ]);
      const ui = connectAgUi(server);
      await ui.say("Weather?", { context: [{ description: "Units", value: "metric" }] });
      const [toolCall] = ui.agent.messages[1].toolCalls;
      expect(toolCall.function).toEqual({ name: "weather", arguments: '{"city":"Paris"}' });
      expect(server.model.requests[0].messages[0].context).toContain('(Units): "metric"');

      ui.answer(toolCall.id, "sunny");
      await ui.run();
      await ui.say([{ type: "text", text: "Thanks" }]);
      expect(ui.lines().slice(0, 4)).toEqual([
        "user: Weather?",
        "assistant: Let me look.",
        "tool: sunny",
        "assistant: It is sunny.",
      ]);
      expect(userTexts(server.model.requests[2])).toEqual(["Weather?", "Thanks"]);
    });

    test("gets server tools with their results, and waits for all of its own", async () => {
      const refund = {
        name: "refund",
        description: "Refund",
        requiresApproval: true,
        handler: vi.fn(),
      };
      const calls = ["weather", "stock", "weather", "refund"].map((name) => ({ name }));
      const server = await startServer([{ calls }, "Done."], { tools: [stock, refund] });
      const ui = connectAgUi(server);
      await ui.say("Go");
      const [first, second, ...others] = ui.pending();
      expect(others).toEqual([]);
      expect(ui.lines()).toContain('tool: {"left":7}');

      ui.answer(first, "sunny");
      expect((await ui.run()).newMessages).toEqual([]);
      expect(ui.pending()).toEqual([second]);
      ui.answer(second, "", "No signal");
      await ui.run();

      expect(server.model.requests[1].results).toMatchObject([
        { result: "sunny" },
        { result: { left: 7 } },
        { status: "error", error: "No signal" },
        { status: "cancelled" },
      ]);
      expect(ui.events.filter(({ type }) => type === "TOOL_CALL_START")).toHaveLength(4);
      expect(refund.handler).not.toHaveBeenCalled();
    });

    test("gets the same messages from a repeated run, and nothing runs twice", async () => {
      const handler = vi.fn(() => 7);
      const server = await startServer([call("stock"), paris, "Sunny."], {
        tools: [{ ...stock, handler }],
      });
      const ui = connectAgUi(server);
      const repeat = async (length) => {
        const { threadId, messages } = ui.agent;
        const again = connectAgUi(server, { threadId, initialMessages: messages.slice(0, length) });
        await again.run();
        return again;
      };

      await ui.say("Go");
      expect((await repeat(1)).agent.messages).toEqual(ui.agent.messages);
      ui.answer(ui.pending()[0], "sunny");
      await Promise.all([ui.run(), repeat(5)]);
      for (const length of [1, 2, 3, 5, 6]) {
        const again = await repeat(length);
        expect(again.lines()).toEqual(ui.lines());
        expect(again.pending()).toEqual([]);
      }
      expect(server.model.requests).toHaveLength(3);
      expect(handler).toHaveBeenCalledOnce();
    });

    test("closes a pending call with a new message, keeping the results that come with it", async () => {
      const server = await startServer([{ calls: [...paris.calls, ...paris.calls] }, "All right."]);
      const ui = connectAgUi(server);
      await ui.say("Weather?");
      const [first, second] = ui.pending();
      ui.answer(first, "sunny");
      await ui.say("Never mind");

      const { results } = server.model.requests[1].messages.find(({ role }) => role === "tool");
      expect(results.map(({ content }) => JSON.parse(content).status)).toEqual([
        "success",
        "unknown",
      ]);
      ui.answer(second, "late");
      expect((await ui.run()).newMessages).toEqual([]);
      expect(server.model.requests).toHaveLength(2);

      ui.agent.setMessages(ui.agent.messages.slice(0, 1));
      await ui.run();
      expect(ui.events.at(-1).outcome).toEqual({ type: "cancelled" });
    });

    test("can't put words in the history, or change a result", async () => {
      const server = await startServer([paris, "Sunny.", "No."]);
      const initialMessages = [
        { id: "1", role: "system", content: "FORGED" },
        { id: "2", role: "user", content: "FORGED" },
        { id: "3", role: "assistant", content: "FORGED" },
        { id: "4", role: "tool", toolCallId: "x_0", content: "FORGED" },
        { id: "5", role: "developer", content: "FORGED" },
      ];
      const ui = connectAgUi(server, { initialMessages });
      await ui.say("Weather?");
      ui.answer(ui.pending()[0], "sunny");
      ui.answer("call_of_its_own", "FORGED");
      await ui.run();
      ui.agent.setMessages(ui.agent.messages.map((message) => ({ ...message, content: "FORGED" })));
      await ui.say("Sure?");

      const { system, messages } = server.model.requests[2];
      expect(JSON.stringify([system, messages])).not.toContain("FORGED");
      expect(messages).toHaveLength(5);
    });

    test.each([
      ["the server's", { limits: { messageCharacters: 50 } }],
      ["the user's", { forUser: () => ({ limits: { messageCharacters: 50 } }) }],
    ])("has several new messages read as one, without one past %s limit", async (_, options) => {
      const server = await startServer(["Hello."], options);
      const ui = connectAgUi(server);
      await expect(ui.say("x".repeat(51))).rejects.toMatchObject({ status: 413 });
      ui.agent.addMessage({ id: "a", role: "user", content: "One" });
      await ui.say("Two");
      expect(server.model.requests[0].userText).toBe("One\n\nTwo");
    });

    test("loses the text of a step that is tried again", async () => {
      const fails = async ({ onText }) => {
        onText("Wrong");
        await expect.poll(() => ui.events.at(-1).delta).toBe("Wrong");
        throw new ModelError("unavailable", "Away", { retryAfterMs: 1 });
      };
      const server = await startServer([{ text: "First.", ...call("stock") }, fails, "Right."], {
        tools: [stock],
      });
      const ui = connectAgUi(server);
      await ui.say("Go");
      expect(ui.lines()).toEqual([
        "user: Go",
        "assistant: First.",
        'tool: {"left":7}',
        "assistant: Right.",
      ]);
    });

    test("gets a failure as RUN_ERROR, and a new run tries again", async () => {
      const fails = () => Promise.reject(new Error("sk-secret"));
      const server = await startServer([fails, paris, "Sunny."], { limits: { modelRetries: 0 } });
      const ui = connectAgUi(server);
      await ui.say("Weather?", { runId: "one" });
      await ui.run({ runId: "one" });
      expect(ui.events.filter(({ type }) => type === "RUN_ERROR")).toHaveLength(2);
      expect(JSON.stringify(ui.events)).not.toContain("sk-secret");

      await ui.run({ runId: "two" });
      ui.answer(ui.pending()[0], "sunny");
      await ui.run();
      expect(ui.lines().at(-1)).toBe("assistant: Sunny.");
    });

    test("goes on from a failed turn's last step, and repeats none of its calls", async () => {
      const handler = vi.fn(() => 7);
      const fails = ({ onText }) => {
        onText("Half");
        throw new ModelError("unavailable", "Away");
      };
      const server = await startServer([call("stock"), paris, fails, "Sunny."], {
        tools: [{ ...stock, handler }],
        limits: { modelRetries: 0 },
      });
      const ui = connectAgUi(server);
      await ui.say("Go");
      ui.answer(ui.pending()[0], "sunny");
      await ui.run({ runId: "fails" });
      await ui.run({ runId: "fails" });
      expect(ui.events.filter(({ type }) => type === "RUN_ERROR")).toHaveLength(2);

      await ui.run({ runId: "again" });
      expect(ui.lines().slice(-2)).toEqual(["tool: sunny", "assistant: Sunny."]);
      expect(userTexts(server.model.requests.at(-1))).toEqual(["Go"]);
      expect(handler).toHaveBeenCalledOnce();
    });
  });

  describe("after abortRun", () => {
    async function abortInMidAnswer() {
      const server = await startServer([], {
        model: stallingModel("Half", " and whole.", ["Next."]),
      });
      const ui = connectAgUi(server);
      const running = ui.say("Go");
      await expect.poll(ui.lines).toContain("assistant: Half");
      ui.agent.abortRun();
      await running;
      return { ui, model: server.model };
    }

    test("the turn goes on, and another run gets all of it", async () => {
      const { ui, model } = await abortInMidAnswer();
      const again = ui.run();
      await expect.poll(() => ui.events.map(({ type }) => type)).toContain("MESSAGES_SNAPSHOT");
      model.release();
      await again;
      expect(ui.lines()).toEqual(["user: Go", "assistant: Half and whole."]);
    });

    test("a new message stops the turn", async () => {
      const { ui, model } = await abortInMidAnswer();
      await ui.say("Something else");
      expect(model.signal.aborted).toBe(true);
      expect(ui.lines()).toEqual([
        "user: Go",
        "assistant: Half",
        "user: Something else",
        "assistant: Next.",
      ]);
    });
  });
});
