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
} from "pagehand/react";
import {
  createContext,
  lazy,
  StrictMode,
  Suspense,
  startTransition,
  useContext,
  useEffect,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { z } from "zod";

const Theme = createContext("none");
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
const Reports = lazy(async () => {
  await new Promise((resolve) => setTimeout(resolve, 1_000));
  return { default: ReportsPage };
});

function ReportsPage() {
  useAgentFunction({ name: "report", description: "Makes a report", handler: () => "the report" });
  return <h1>Reports</h1>;
}

function Tile({ call }) {
  const [clicks, setClicks] = useState(0);
  useEffect(() => {
    window.liveCards = (window.liveCards ?? 0) + 1;
    return () => void window.liveCards--;
  }, []);
  const theme = useContext(Theme);
  if (call.arguments.broken) throw new Error("A broken card");
  return (
    <button
      type="button"
      className="tile"
      onClick={() => setClicks(clicks + 1)}
    >{`${theme} ${call.status} ${clicks}`}</button>
  );
}

function List({ description, longest }) {
  const [items, setItems] = useState([]);
  const [query, setQuery] = useState({ sort: "name", size: 10 });
  useAgentFunction({
    name: "append",
    description,
    zodSchema: z.object({
      item: z
        .string()
        .max(longest)
        .refine((item) => !items.includes(item), "is there already"),
    }),
    handler: ({ item }) => setItems([...items, item]),
    undo: ({ params }) => setItems(items.filter((item) => item !== params.item)),
  });
  useAgentFunction(
    {
      name: "appendLater",
      description: "Appends in a transition",
      parameters: { type: "object", properties: { item: { type: "string", maxLength: longest } } },
      handler: ({ item }) => startTransition(() => setItems([...items, item])),
    },
    { group: "list" },
  );
  useAgentFunction({
    name: "tile",
    description: "Shows a tile",
    handler: ({ wait }) =>
      wait && new Promise((resolve) => Object.assign(window, { finish: resolve })),
    render: (call) =>
      call.arguments.plain ? null : (
        <>
          <Tile call={call} />
          <i>{items.length} items</i>
        </>
      ),
  });
  useAgentContext("items", { data: items });
  useAgentPageState(
    ["sort", "size"].map((name) => ({
      name,
      description: name,
      schema: {},
      get: () => query[name],
      set: (value) => setQuery({ ...query, [name]: value }),
    })),
  );
  return <p id="items">{items.join()}</p>;
}

function Dialog() {
  const [fields, setFields] = useState({ title: "", body: "" });
  useAgentFunction({ name: "tile", description: "The dialog's tile", handler: () => "dialog" });
  useAgentPageState(
    ["title", "body"].map((name) => ({
      name,
      description: name,
      schema: {},
      get: () => fields[name],
    })),
    { set: setFields },
  );
  return null;
}

function OwnChat() {
  const { messages, status, approvals, error, sendMessage, approve, undo, renderCall } = useChat();
  const calls = messages.flatMap(({ parts }) => parts.flatMap(({ call }) => call ?? []));
  return (
    <div>
      <input onKeyDown={({ key, target }) => key === "Enter" && sendMessage(target.value)} />
      <p id="status">{error ? "failed" : status}</p>
      <p id="answer">{messages.at(-1)?.content}</p>
      {approvals.map(({ invocationId }) => (
        <button type="button" key={invocationId} onClick={() => approve(invocationId)}>
          Yes
        </button>
      ))}
      {calls.map((call) => (
        <div key={call.invocationId}>
          {renderCall(call)}
          {call.undo && (
            <button type="button" className="undo" onClick={() => undo(call.invocationId)}>
              {call.undo.status}
            </button>
          )}
        </div>
      ))}
    </div>
  );
}

function Shell({ state, set }) {
  const client = useAgentClient();
  useAgentNavigation(
    (path) => {
      history.replaceState(null, "", `#${path}`);
      startTransition(() => set({ path }));
    },
    [{ name: "reports", path: "/reports" }],
  );
  useEffect(() => {
    window.client = client;
    window.registry = registry;
    if (location.hash) set({ path: location.hash.slice(1) });
  }, [client, set]);
  return (
    <Theme.Provider value="dark">
      {state.list && <List description={state.description} longest={state.longest} />}
      {state.dialog && <Dialog />}
      <Suspense>{state.path === "/reports" && <Reports />}</Suspense>
      {state.chat ? (
        <AgentChat
          inline={!state.floats}
          welcome={state.description}
          open={state.open}
          openapi={state.openapi}
          onOpenChange={(open) => set({ open })}
        >
          <p slot="footer">{`Open: ${state.open}`}</p>
        </AgentChat>
      ) : (
        <OwnChat />
      )}
    </Theme.Provider>
  );
}

function Root({ baseUrl, first }) {
  const [state, setState] = useState({ list: true, description: "Appends", longest: 9, ...first });
  const [set] = useState(() => (change) => setState((old) => ({ ...old, ...change })));
  useEffect(() => {
    window.set = async (change) => flushSync(() => set(change));
  }, [set]);
  const options = {
    baseUrl,
    registry,
    approvalPolicy: ({ functionName }) => functionName === state.held,
  };
  return (
    <AgentProvider key={state.mount} {...(state.client ? { client: state.client } : options)}>
      <Shell state={state} set={set} />
    </AgentProvider>
  );
}

export function app(baseUrl, first) {
  return (
    <StrictMode>
      <Root baseUrl={baseUrl} first={first} />
    </StrictMode>
  );
}
