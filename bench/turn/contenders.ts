import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AbstractChat, DefaultChatTransport, isToolUIPart, type UIMessage } from "ai-7";
import { AgentClient } from "../../src/index.js";
import { CALL, FUNCTIONS, QUESTION, RESULT } from "./workload.js";

export interface Server {
  url: string;
  ask(
    question: "cpu" | "memory",
  ): Promise<{ cpuMs: number; rss: number; heapUsed: number; external: number }>;
  stop(): Promise<void>;
}

/** One conversation, through the contender's own client. `turn` resolves with the answer. */
export interface Chat {
  turn(onText?: () => void): Promise<string>;
  close?(): void;
}

export interface Contender {
  name: string;
  start(modelUrl: string): Promise<Server>;
  chat(url: string, send: typeof fetch): Chat;
}

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export async function startProcess(
  script: string,
  args: (folder: string) => string[],
): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-bench-"));
  const execArgv = ["--expose-gc", "--import", here("probe.js")];
  const child = fork(here(script), args(folder), {
    execArgv,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const url = await new Promise<string>((resolve, reject) => {
    let printed = "";
    child.on("exit", () => reject(new Error(printed)));
    child.stderr?.on("data", (text) => {
      printed += text;
      const found = /listening on (\S+)\n/.exec(printed)?.[1];
      if (found) resolve(found);
    });
  });
  return {
    url,
    async ask(question) {
      child.send(question);
      return (await once(child, "message"))[0];
    },
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}

export const floor: Contender = {
  name: "Bare relay",
  start: (modelUrl) => startProcess("floor-server.js", () => [modelUrl]),
  chat(url, send) {
    const tools = FUNCTIONS.map((fn) => ({ type: "function", function: fn }));
    const messages: object[] = [];
    async function step(onText?: () => void): Promise<string> {
      const response = await send(url, {
        method: "POST",
        body: JSON.stringify({ messages, tools }),
      });
      onText?.();
      return Array.from(
        (await response.text()).matchAll(/"content":"(.*?)"/g),
        ([, text]) => text,
      ).join("");
    }
    return {
      async turn(onText) {
        messages.push({ role: "user", content: QUESTION });
        await step();
        messages.push(
          { role: "assistant", tool_calls: [{ function: CALL }] },
          { role: "tool", content: JSON.stringify(RESULT) },
        );
        const content = await step(onText);
        messages.push({ role: "assistant", content });
        return content;
      },
    };
  },
};

/** The class that the AI SDK's `useChat` is built on, without React. */
class AiSdkChat extends AbstractChat<UIMessage> {}

export const aiSdk: Contender = {
  name: "AI SDK",
  start: (modelUrl) => startProcess("ai-sdk-server.js", () => [modelUrl]),
  chat(api, send) {
    let notify: (() => void) | undefined;
    const state = {
      status: "ready" as const,
      error: undefined,
      messages: [] as UIMessage[],
      pushMessage: (message: UIMessage) => void state.messages.push(message),
      popMessage: () => void state.messages.pop(),
      replaceMessage(index: number, message: UIMessage) {
        state.messages[index] = message;
        if (message.parts.some(({ type }) => type === "text")) notify?.();
      },
      snapshot: structuredClone,
    };
    const chat = new AiSdkChat({
      state,
      transport: new DefaultChatTransport({ api, fetch: send }),
    });
    return {
      async turn(onText) {
        notify = onText;
        await chat.sendMessage({ text: QUESTION });
        const toolCallId = chat.lastMessage?.parts.find(isToolUIPart)?.toolCallId ?? "";
        await chat.addToolOutput({ tool: CALL.name, toolCallId, output: RESULT });
        await chat.sendMessage();
        return (
          chat.lastMessage?.parts.map((part) => (part.type === "text" ? part.text : "")).join("") ??
          ""
        );
      },
    };
  },
};

export const pagehand: Contender = {
  name: "Pagehand",
  start: (modelUrl) =>
    startProcess("../../dist/cli/main.js", (folder) => [
      ...["serve", "--port", "0", "--model", "mock", "--model-url", modelUrl],
      ...["--database", join(folder, "bench.db"), "--config", here("pagehand.config.js")],
    ]),
  chat(baseUrl, send) {
    const client = new AgentClient({ baseUrl, fetch: send });
    for (const fn of FUNCTIONS) client.registerFunction(fn.name, () => RESULT, fn);
    return {
      async turn(onText = () => {}) {
        const off = client.on("message:chunk", onText);
        return (await client.sendMessage(QUESTION).finally(off)).content;
      },
      close: () => client.destroy(),
    };
  },
};
