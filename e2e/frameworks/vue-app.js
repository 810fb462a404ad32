// biome-ignore-all lint/correctness/useHookAtTopLevel: these are Vue composables, not React hooks.
import { defineRegistry } from "pagehand";
import {
  AgentChat,
  AgentProvider,
  useAgentClient,
  useAgentContext,
  useAgentFunction,
  useAgentNavigation,
  useAgentPageState,
  useChat,
} from "pagehand/vue";
import {
  createSSRApp,
  defineAsyncComponent,
  h,
  inject,
  KeepAlive,
  onMounted,
  onUnmounted,
  provide,
  reactive,
  ref,
} from "vue";
import { z } from "zod";

const registry = defineRegistry({
  name: "App",
  functions: [
    {
      name: "shared",
      description: "From a registry",
      requiresApproval: true,
      handler: () => "ran",
    },
  ],
});

/** A lazy route, whose code arrives a second after it is first wanted. */
const Reports = defineAsyncComponent(async () => {
  await new Promise((resolve) => setTimeout(resolve, 1_000));
  return {
    setup() {
      useAgentFunction({
        name: "report",
        description: "Makes a report",
        handler: () => "the report",
      });
      return () => h("h1", "Reports");
    },
  };
});

const Tile = {
  props: ["call"],
  setup(props) {
    const clicks = ref(0);
    const theme = inject("theme");
    onMounted(() => Object.assign(window, { liveCards: (window.liveCards ?? 0) + 1 }));
    onUnmounted(() => window.liveCards--);
    return () => {
      if (props.call.arguments.broken) throw new Error("A broken card");
      return h(
        "button",
        { class: "tile", onClick: () => clicks.value++ },
        `${theme} ${props.call.status} ${clicks.value}`,
      );
    };
  },
};

/** Its state comes as props, which change only when the parent has rendered again. */
const List = {
  props: ["state", "items", "query"],
  setup(props) {
    const append = ({ item }) => void Object.assign(props.state, { items: [...props.items, item] });
    useAgentFunction(() => ({
      name: "append",
      description: props.state.description,
      zodSchema: z.object({
        item: z
          .string()
          .max(props.state.longest)
          .refine((item) => !props.items.includes(item), "is there already"),
      }),
      handler: append,
      undo: ({ params }) =>
        Object.assign(props.state, { items: props.items.filter((item) => item !== params.item) }),
      hooks: props.state.tick ? {} : undefined,
    }));
    useAgentFunction(
      () => ({
        name: "appendLater",
        description: "Appends too",
        parameters: {
          type: "object",
          properties: { item: { type: "string", maxLength: props.state.longest } },
        },
        handler: append,
      }),
      { group: "list" },
    );
    useAgentFunction({
      name: "tile",
      description: "Shows a tile",
      handler: ({ wait }) =>
        wait && new Promise((resolve) => Object.assign(window, { finish: resolve })),
      render: (call) =>
        call.arguments.plain ? null : [h(Tile, { call }), h("i", `${props.items.length} items`)],
    });
    useAgentContext("items", { data: () => props.items });
    useAgentPageState(
      ["sort", "size"].map((name) => ({
        name,
        description: name,
        schema: {},
        get: () => props.query[name],
        set: (value) => Object.assign(props.state, { query: { ...props.query, [name]: value } }),
      })),
    );
    return () => h("p", { id: "items" }, props.items.join());
  },
};

const Dialog = {
  setup() {
    const fields = ref({ title: "", body: "" });
    useAgentFunction({ name: "tile", description: "The dialog's tile", handler: () => "dialog" });
    useAgentPageState(
      ["title", "body"].map((name) => ({
        name,
        description: name,
        schema: {},
        get: () => fields.value[name],
      })),
      { set: (patch) => Object.assign(fields, { value: patch }) },
    );
    return () => null;
  },
};

const OwnChat = {
  setup() {
    const { messages, status, approvals, error, sendMessage, approve, undo, renderCall } =
      useChat();
    const calls = () =>
      messages.value.flatMap(({ parts }) => parts.flatMap(({ call }) => call ?? []));
    return () =>
      h("div", [
        h("input", {
          onKeydown: ({ key, target }) => void (key === "Enter" && sendMessage(target.value)),
        }),
        h("p", { id: "status" }, error.value ? "failed" : status.value),
        h("p", { id: "answer" }, messages.value.at(-1)?.content),
        approvals.value.map(({ invocationId }) =>
          h("button", { onClick: () => approve(invocationId) }, "Yes"),
        ),
        calls().map((call) =>
          h("div", [
            renderCall(call),
            call.undo &&
              h(
                "button",
                { class: "undo", onClick: () => undo(call.invocationId) },
                call.undo.status,
              ),
          ]),
        ),
      ]);
  },
};

export function app(baseUrl, { client: given, ...first }) {
  const state = reactive({
    list: true,
    description: "Appends",
    longest: 9,
    items: [],
    query: { sort: "name", size: 10 },
    ...first,
  });
  const root = {
    setup() {
      const client = useAgentClient();
      provide("theme", "dark");
      useAgentNavigation(
        (path) => {
          history.replaceState(null, "", `#${path}`);
          state.path = path;
        },
        [{ name: "reports", path: "/reports" }],
      );
      onMounted(() => {
        Object.assign(window, { client, registry });
        state.path = location.hash.slice(1);
      });
      return () => [
        h(KeepAlive, () =>
          state.list ? h(List, { state, items: state.items, query: state.query }) : null,
        ),
        state.dialog ? h(Dialog) : null,
        state.path === "/reports" ? h(Reports) : null,
        state.chat
          ? h(
              AgentChat,
              {
                inline: !state.floats,
                welcome: state.description,
                open: state.open,
                openapi: state.openapi,
                "onUpdate:open": (open) => Object.assign(state, { open }),
              },
              () => h("p", { slot: "footer" }, `Open: ${state.open}`),
            )
          : h(OwnChat),
      ];
    },
  };
  const approvalPolicy = ({ functionName }) => functionName === state.held;
  return {
    state,
    vue: createSSRApp(root).use(
      AgentProvider,
      given ? { client: given } : { baseUrl, registry, approvalPolicy },
    ),
  };
}
