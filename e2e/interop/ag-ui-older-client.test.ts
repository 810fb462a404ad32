import { HttpAgent } from "ag-ui-client-0";
import { ModelError } from "pagehand/server";
import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { connectAgUi } from "./ag-ui-agent.js";
import { describeServers } from "./start-server.js";

const stock = { name: "stock", description: "Stock", handler: () => 7 };
const connectOlder = (server) => connectAgUi(server, { Agent: HttpAgent });

describeServers((startServer) => {
  test("@ag-ui/client 0.0.59 goes through a server tool, its own tool and a retried step", async () => {
    const fails = async ({ onText }) => {
      onText("Wrong");
      await expect.poll(() => ui.events.at(-1).delta).toBe("Wrong");
      throw new ModelError("unavailable", "Away", { retryAfterMs: 1 });
    };
    const script = [call("stock"), call("weather"), fails, ({ results }) => results[0].result];
    const ui = connectOlder(await startServer(script, { tools: [stock] }));
    await ui.say("Go");
    ui.answer(ui.agent.messages.at(-1).toolCalls[0].id, "sunny");
    await ui.run();
    expect(ui.lines()).toEqual([
      "user: Go",
      "assistant: ",
      "tool: 7",
      "assistant: ",
      "tool: sunny",
      "assistant: sunny",
    ]);
  });

  test("@ag-ui/client 0.0.59 can repeat the run of a turn that was stopped", async () => {
    const ui = connectOlder(await startServer([call("weather"), "All right."]));
    await ui.say("Weather?");
    await ui.say("Never mind");
    ui.agent.setMessages(ui.agent.messages.slice(0, 1));
    await ui.run();
    expect(ui.events.at(-1).type).toBe("RUN_FINISHED");
  });
});
