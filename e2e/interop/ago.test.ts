import { randomUUID } from "node:crypto";
import { ModelError } from "pagehand/server";
import { call } from "pagehand/testing";
import { describe, expect, test, vi } from "vitest";
import { connectAgo, NO_PARAMETERS, pauseTurn, submit } from "./ago-client.js";
import { describeServers, stallingModel } from "./start-server.js";

const twoSaves = { calls: [{ name: "save" }, { name: "save" }] };

describeServers((startServer) => {
  describe("a turn with AGO's SDK", () => {
    test("streams an answer to a message with no functions, whichever agent it names", async () => {
      const server = await startServer([{ text: ["Hel", "lo ✓\n"], delayMs: 1 }]);
      const { client } = connectAgo(server, { agent: "support" });
      const [chunks, titles] = [[], []];
      client.on("message:chunk", ({ content }) => chunks.push(content));
      client.on("conversation:title", ({ title }) => titles.push(title));

      expect(await client.sendMessage("Hi")).toMatchObject({
        status: "DONE",
        content: "Hello ✓\n",
      });
      expect(chunks.join("")).toBe("Hello ✓\n");
      expect(titles).toEqual(["Hi"]);
    });

    test("resolves at the pause, and completes with the whole turn's text", async () => {
      const server = await startServer([
        { text: "Looking.", ...call("searchProducts", { query: "headphones" }) },
        call("searchProducts", { query: "wireless" }),
        ({ results }) => `Found ${results[0].result.name}.`,
      ]);
      const { client, answers, frames } = connectAgo(server);
      const search = vi.fn(({ query }) => ({ name: query }));
      client.registerFunction("searchProducts", search, NO_PARAMETERS);

      const paused = await client.sendMessage("Headphones?");
      expect(paused).toMatchObject({ status: "WAITING_CLIENT", content: "Looking." });
      await expect
        .poll(() => answers)
        .toMatchObject([{ id: paused.id, status: "DONE", content: "Looking.\n\nFound wireless." }]);
      expect(search).toHaveBeenCalledTimes(2);
      expect(frames.filter(({ type }) => type === "client_function")).toHaveLength(2);
      expect(frames.map(({ content = "" }) => content).join("")).toBe(answers[0].content);
    });

    test("gives the model each kind of result, beside a server tool's", async () => {
      const names = ["works", "silent", "throws", "gated", "stock", "refund"];
      const server = await startServer([{ calls: names.map((name) => ({ name })) }, "Done."], {
        tools: [
          { name: "stock", description: "Stock", handler: () => 7 },
          {
            name: "refund",
            description: "Refund",
            requiresApproval: true,
            handler: () => "refunded",
          },
        ],
      });
      const { client, answers, frames } = connectAgo(server, {
        approvalPolicy: ({ functionName }) => functionName === "gated",
      });
      client.on("function:awaiting-approval", ({ invocationId }) =>
        client.rejectFunction(invocationId),
      );
      client.registerFunction("works", () => ({ ok: true }), NO_PARAMETERS);
      client.registerFunction("silent", () => {}, NO_PARAMETERS);
      client.registerFunction(
        "throws",
        () => Promise.reject(new Error("No such order")),
        NO_PARAMETERS,
      );
      client.registerFunction("gated", () => "ran", NO_PARAMETERS);
      client.registerFunction("stock", () => "the page's", NO_PARAMETERS);

      await client.sendMessage("Go");
      await expect.poll(() => answers).toMatchObject([{ status: "DONE" }]);
      expect(server.model.requests[1].results).toMatchObject([
        { status: "success", result: { ok: true } },
        { status: "success" },
        { status: "error", error: expect.stringContaining("No such order") },
        { status: "cancelled", code: "declined" },
        { status: "success", result: 7 },
        { status: "cancelled", code: "declined" },
      ]);
      expect(frames.findLast(({ tool_name }) => tool_name === "stock").status).toBe("completed");
    });

    test("goes on with the page's functions and context as they are after a call", async () => {
      const server = await startServer([
        call("open"),
        call("call_function", { name: "pay" }),
        "Paid.",
      ]);
      const { client, answers } = connectAgo(server);
      const pay = vi.fn();
      client.setContext("page", { name: "Page", data: { at: "cart" } });
      const open = () => {
        client.registerFunction("pay", pay, NO_PARAMETERS);
        client.setContext("page", { name: "Page", data: { at: "checkout" } });
      };
      client.registerFunction("open", open, NO_PARAMETERS);

      await client.sendMessage("Pay");
      await expect.poll(() => answers).toMatchObject([{ content: "Paid." }]);
      expect(pay).toHaveBeenCalledOnce();
      expect(server.model.requests[0].messages[0].context).toContain('page (Page): {"at":"cart"}');
      expect(JSON.stringify(server.model.requests[1].messages.at(-1))).toContain("checkout");
    });

    test("isn't stalled by long arguments, which the SDK repeats in its context", async () => {
      const rows = Array(40).fill("x".repeat(1_000));
      const server = await startServer([call("save", { rows }), "Saved."]);
      const { client, answers } = connectAgo(server);
      client.registerFunction("save", () => {}, NO_PARAMETERS);
      await client.sendMessage("Save");
      await expect.poll(() => answers).toMatchObject([{ content: "Saved." }]);
    });

    test("takes back the text of a step that is tried again", async () => {
      const server = await startServer([
        async ({ onText }) => {
          onText("Wrong");
          await expect.poll(() => frames).toContainEqual({ content: "Wrong" });
          throw new ModelError("unavailable", "Away", { retryAfterMs: 1 });
        },
        "Right.",
      ]);
      const { client, frames } = connectAgo(server);
      expect((await client.sendMessage("Hi")).content).toBe("Right.");
      expect(frames.slice(1, 4)).toEqual([
        { content: "Wrong" },
        { full_content: "" },
        { content: "Right." },
      ]);
    });

    test("ends a failed turn with readable text", async () => {
      const down = () => Promise.reject(new ModelError("unavailable", "Down."));
      const { client } = connectAgo(await startServer(down, { limits: { modelRetries: 0 } }));
      const answer = await client.sendMessage("Hi");
      expect(answer).toMatchObject({
        status: "ERROR",
        content: expect.stringContaining("try again"),
      });
      expect((await client.getMessages(answer.conversationId))[1].content).toBe(answer.content);
    });

    test("doesn't pass for finished when the server shuts down", async () => {
      const server = await startServer([], { model: stallingModel("Half", "") });
      const { client, frames } = connectAgo(server);
      const answer = client.sendMessage("Hi");
      await expect.poll(() => frames).toContainEqual({ content: "Half" });
      await server.agent.close();
      expect(await answer).toMatchObject({
        status: "ERROR",
        content: expect.stringContaining("interrupted"),
      });
    });
  });

  describe("pausing and stopping", () => {
    test("continues once, only with all results, and keeps the first of each", async () => {
      const server = await startServer([twoSaves, "Saved."]);
      const widgetId = randomUUID();
      const { client, paused, callIds } = await pauseTurn(server, { widgetId });

      expect((await submit(client, callIds[0], "first")).resume.ready).toBe(false);
      await expect(client.continueMessage(paused.id)).rejects.toMatchObject({ statusCode: 409 });
      await submit(client, callIds[0], "second");
      // Another client, since the one that paused would continue by itself.
      const other = connectAgo(server, { widgetId }).client;
      expect((await submit(other, callIds[1], 2)).resume).toEqual({
        message_id: paused.id,
        ready: true,
      });
      const tries = await Promise.allSettled([1, 2, 3].map(() => other.continueMessage(paused.id)));

      expect(tries.map(({ value, reason }) => value?.status ?? reason.statusCode).sort()).toEqual([
        409,
        409,
        "DONE",
      ]);
      expect(server.model.requests[1].results.map(({ result }) => result)).toEqual(["first", 2]);
      expect(await submit(other, callIds[1], 3)).toEqual({ status: "completed" });
    });

    test("resumes after a reload, running only the calls without a result", async () => {
      const server = await startServer([twoSaves, "Saved."]);
      const widgetId = randomUUID();
      const before = await pauseTurn(server, { widgetId });
      await submit(before.client, before.callIds[0], "early");

      const { client } = connectAgo(server, { widgetId });
      const save = vi.fn(() => "late");
      client.registerFunction("save", save, NO_PARAMETERS);
      const resume = async () =>
        client.resumePendingClientFunctions(
          await client.getConversation(before.paused.conversationId),
        );

      expect(await resume()).toMatchObject({ status: "DONE", content: "Saved." });
      expect(await resume()).toBeNull();
      expect(save).toHaveBeenCalledOnce();
    });

    test("a stream that is read late doesn't repeat the calls that another has sent", async () => {
      const server = await startServer([call("save"), call("save")]);
      const widgetId = randomUUID();
      const late = await server.agent.fetch(
        new Request(`${server.url}/api/sdk/v1/messages`, {
          method: "POST",
          headers: { "content-type": "application/json", "x-user-anon-id": widgetId },
          body: JSON.stringify({
            content: "Save",
            client_functions: [{ name: "save", ...NO_PARAMETERS }],
            client_functions_mode: "pause",
          }),
        }),
      );
      const { client, frames } = connectAgo(server, { widgetId });
      client.registerFunction(
        "save",
        vi
          .fn()
          .mockReturnValueOnce(1)
          .mockReturnValue(new Promise(() => {})),
        NO_PARAMETERS,
      );
      const [{ id }] = (await client.getConversations()).data;
      await expect
        .poll(async () => (await client.getMessages(id))[1].status)
        .toBe("WAITING_CLIENT");
      await client.resumePendingClientFunctions(await client.getConversation(id));

      expect(frames.filter(({ type }) => type === "client_function")).toHaveLength(1);
      const text = await late.text();
      expect(text).toContain("WAITING_CLIENT");
      expect(text).not.toContain("client_function");
    });

    test("stops the model in mid-answer, and keeps the text so far", async () => {
      const server = await startServer([], { model: stallingModel("Half", " more") });
      const { client, frames } = connectAgo(server);
      const sending = client.sendMessage("Hi");
      await expect.poll(() => frames).toContainEqual({ content: "Half" });

      expect(await client.stop()).toMatchObject({ status: "stopping" });
      const { id, conversationId } = await sending;
      await expect.poll(() => server.model.signal.aborted).toBe(true);
      expect((await client.getMessages(conversationId))[1]).toMatchObject({
        status: "CANCELED",
        content: "Half",
      });
      expect(await client.stopMessage(id)).toMatchObject({ status: "not_running" });
    });

    test.each([
      ["a stop", ({ client }) => client.stop()],
      [
        "a new message",
        ({ client, paused }) => client.sendMessage("No", { conversationId: paused.conversationId }),
      ],
    ])("%s ends a paused turn, and a late result restarts nothing", async (_, interrupt) => {
      const turn = await pauseTurn(await startServer([call("save"), "All right."]));
      const { client, paused, callIds } = turn;
      await interrupt(turn);

      expect(await submit(client, callIds[0], "late")).toEqual({ status: "completed" });
      await expect(client.continueMessage(paused.id)).rejects.toMatchObject({ statusCode: 409 });
      expect((await client.getMessages(paused.conversationId))[1]).toMatchObject({
        status: "CANCELED",
        toolCalls: [{ status: "canceled" }],
      });
    });
  });

  describe("conversations", () => {
    test("are listed in pages, and keep hidden messages hidden", async () => {
      const server = await startServer(({ userText }) => `Re: ${userText}`);
      const { client } = connectAgo(server);
      const { conversationId } = await client.sendMessage("One");
      await client.sendMessage("Two");
      const two = (await client.getConversations()).data.find(({ title }) => title === "Two");
      await expect.poll(() => Date.now()).toBeGreaterThan(two.lastMessageDate.getTime());
      await client.sendMessage("Psst", { conversationId, hidden: true });

      expect(await client.getConversations({ pageSize: 1 })).toMatchObject({
        data: [{ title: "One" }],
        hasMore: true,
        total: 2,
      });
      expect(await client.getConversations({ page: 2, pageSize: 1 })).toMatchObject({
        data: [{ title: "Two" }],
        hasMore: false,
      });
      expect(
        (await client.getMessages(conversationId)).map(({ content, hidden }) => [content, hidden]),
      ).toEqual([
        ["One", undefined],
        ["Re: One", undefined],
        ["Psst", true],
        ["Re: Psst", undefined],
      ]);
    });

    test("keep feedback with the answer", async () => {
      const server = await startServer(["Hello."]);
      const widgetId = randomUUID();
      const { client } = connectAgo(server, { widgetId });
      const { conversationId } = await client.sendMessage("Hi");
      const details = { reasons: ["incomplete"], comment: "Too short" };
      await client.submitConversationFeedback(conversationId, "negative", details);

      const response = await fetch(`${server.url}/api/sdk/v1/conversations/${conversationId}`, {
        headers: { "x-user-anon-id": widgetId },
      });
      expect((await response.json()).messages[1].feedback).toEqual({
        rating: "negative",
        ...details,
      });
    });

    test("config turns proactive mode off", async () => {
      const response = await fetch(`${(await startServer([])).url}/api/sdk/v1/config`);
      expect(await response.json()).toEqual({ proactive: { enabled: false } });
    });
  });
});
