// Compiled by compile.test.ts, and never run.

import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { tool } from "ai";
import { type } from "arktype";
import { AgentClient, defineFunction, defineRegistry, type Message } from "pagehand";
import { withMeta, z } from "pagehand/element";
import { createAgentServer, defineTool, type User } from "pagehand/server";
import * as v from "valibot";
import { expectTypeOf } from "vitest";

const zodSchema = z.object({
  sku: withMeta(z.string(), { example: "S-1" }).describe("The item"),
  note: z.string().optional(),
  count: z.number().default(1),
  tags: z.string().transform((text) => text.split(",")),
  at: z.date(),
});
type Params = { sku: string; note?: string | undefined; count: number; tags: string[]; at: Date };

const registry = defineRegistry({ name: "App" });

registry.createGroup({ name: "order", description: "Orders" }).register({
  name: "create",
  description: "Creates",
  zodSchema,
  confirm: (params) => `${expectTypeOf(params).toEqualTypeOf<Params>()}`,
  handler: async (params, onProgress, { signal }) => {
    expectTypeOf(params).toEqualTypeOf<Params>();
    expectTypeOf(onProgress).toEqualTypeOf<(progress: number) => void>();
    expectTypeOf(signal).toEqualTypeOf<AbortSignal>();
    return { id: params.sku };
  },
  hooks: {
    onStart: (params) => expectTypeOf(params).toEqualTypeOf<Params>(),
    onSuccess: (result) => expectTypeOf(result).toEqualTypeOf<{ id: string }>(),
    onError: (error) => expectTypeOf(error).toEqualTypeOf<Error>(),
  },
});

registry.register({
  name: "book",
  description: "Books",
  zodSchema,
  handler: async () => ({ id: 1, days: [new Date()] }),
  undo({ params, result }) {
    expectTypeOf(params).toEqualTypeOf<Params>();
    expectTypeOf(result).toEqualTypeOf<{ id: number; days: string[] }>();
  },
});

// @ts-expect-error The schema has no such field.
registry.register({ name: "a", description: "A", zodSchema, handler: (params) => params.missing });

// @ts-expect-error The handler's own annotation contradicts the schema.
registry.register({ name: "a", description: "A", zodSchema, handler: (_: { sku: number }) => 1 });

registry.register({
  name: "hooksFirst",
  description: "Hooks may stand before the handler",
  zodSchema,
  hooks: { onSuccess: (result) => result.id },
  handler: (params) => ({ id: params.sku }),
});

registry.register({
  name: "valibot",
  description: "Valibot",
  zodSchema: toStandardJsonSchema(v.object({ id: v.number() })),
  handler: (params) => expectTypeOf(params).toEqualTypeOf<{ id: number }>(),
});

registry.register({
  name: "arktype",
  description: "ArkType",
  zodSchema: type({ id: "number" }),
  handler: (params) => expectTypeOf(params).toEqualTypeOf<{ id: number }>(),
});

document.createElement("rtc-agent").agentConfig = {
  name: "App",
  groups: [
    {
      name: "order",
      functions: [
        defineFunction({
          name: "typed",
          description: "A",
          zodSchema,
          handler: (params) => expectTypeOf(params).toEqualTypeOf<Params>(),
        }),
        { name: "untyped", description: "B", zodSchema, handler: (params) => params.sku },
      ],
    },
  ],
};

const client = new AgentClient({ baseUrl: "/agent" });
client.registerFunction("typed", (params) => expectTypeOf(params).toEqualTypeOf<Params>(), {
  description: "A",
  zodSchema,
});

const parameters = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
client.registerFunction("plain", (params) => params.id.trim(), { description: "B", parameters });
client.registerFunction("annotated", ({ id }: { id: string }) => id, {
  description: "C",
  parameters,
});

expectTypeOf(client.sendMessage("Hi")).resolves.toEqualTypeOf<Message>();
client.on("function:result", ({ error }) =>
  expectTypeOf(error).toEqualTypeOf<string | undefined>(),
);
// @ts-expect-error There is no such event.
client.on("function:finished", () => {});

createAgentServer({
  tools: [
    defineTool({
      name: "typed",
      description: "A",
      zodSchema,
      handler(params, _onProgress, { user }) {
        expectTypeOf(params).toEqualTypeOf<Params>();
        expectTypeOf(user).toEqualTypeOf<User | undefined>();
      },
    }),
  ],
});

declare function findMember(): Promise<{ id: number; org: string; since: Date } | undefined>;
const add = tool({
  inputSchema: z.object({ a: z.number() }),
  needsApproval: ({ a }) => a > 1,
  execute: ({ a }) => a,
  toModelOutput: ({ output }) => ({ type: "json", value: output }),
});

createAgentServer({
  model: ["openai:NAME", { name: "anthropic:NAME", contextWindow: 9_000 }],
  tools: { add },
  authenticate: (_request) => findMember(),
  forUser(user) {
    expectTypeOf(user).toEqualTypeOf<{ id: string; org: string; since: string } | undefined>();
    return { tenant: user?.org, tools: user ? { add } : [], limits: { steps: 3 } };
  },
  onTurnEnd({ user, messages }) {
    expectTypeOf(user?.org).toEqualTypeOf<string | undefined>();
    expectTypeOf(messages[1]).toEqualTypeOf<Message>();
  },
});
createAgentServer({
  jwt: { secret: "s" },
  forUser: (user) => void expectTypeOf(user).toEqualTypeOf<User | undefined>(),
});
createAgentServer({
  authenticate: (request) => request.headers.get("x-user"),
  forUser: (user) => void expectTypeOf(user).toEqualTypeOf<User | undefined>(),
});
// @ts-expect-error It is the same for all users.
createAgentServer({ forUser: () => ({ limits: { leaseMs: 1 } }) });
// @ts-expect-error A card is drawn in the page.
createAgentServer({ tools: [{ name: "a", description: "A", handler() {}, render: () => "A" }] });
// @ts-expect-error The same in a record.
createAgentServer({ tools: { a: { description: "A", handler() {}, render: () => "A" } } });
