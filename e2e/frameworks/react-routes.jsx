// A router that works as Next.js's App Router does: its state is a promise, set in a transition.
import {
  AgentProvider,
  useAgentClient,
  useAgentContext,
  useAgentFunction,
  useAgentNavigation,
} from "pagehand/react";
import { Suspense, startTransition, use, useEffect, useLayoutEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const after = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
const never = new Promise(() => {});
const nextError = (digest, more) => Object.assign(new Error("Omitted"), { digest, ...more });

let saved = 0;
let setRoute;

/** The response to a navigation or an action. `/streamed` shows a fallback until its data comes. */
function load(path) {
  const route = { path, count: saved, data: path === "/streamed" ? after(2_000) : undefined };
  startTransition(() => setRoute(path === "/stalled" ? never : after(200, route)));
}

/** It answers before the page's new data has come. */
async function serverAction(path = location.hash.slice(1) || "/") {
  await after(10);
  saved++;
  load(path);
  await after(50);
}

function Page({ path, count, data }) {
  if (data) use(data);
  useEffect(() => {
    if (path === "/guarded") load("/");
  }, [path]);
  useAgentContext("count", { data: `The count is ${count}` });
  useAgentFunction({
    name: "read",
    description: "Reads the page",
    readOnly: true,
    handler: () => `${path} ${count}`,
  });
  return null;
}

function Stuck() {
  return use(never);
}

function Layout({ route }) {
  window.client = useAgentClient();
  const paths = ["/streamed", "/guarded"];
  useAgentNavigation(
    load,
    paths.map((path) => ({ name: path.slice(1), path })),
  );
  useAgentFunction({ name: "save", description: "Saves", handler: () => serverAction() });
  async function redirectTo(path) {
    await serverAction(path);
    throw nextError(`NEXT_REDIRECT;push;${path};307;`, { handled: true });
  }
  useAgentFunction({
    name: "create",
    description: "Saves and redirects",
    handler: ({ to = "/streamed" }) => redirectTo(to),
    undo: () => redirectTo("/"),
  });
  useAgentFunction({
    name: "fail",
    description: "Throws as Next.js does",
    handler: ({ digest }) => Promise.reject(nextError(digest)),
  });
  return (
    <>
      <Suspense key={route.path}>
        <Page {...route} />
      </Suspense>
      <Suspense>
        <Stuck />
      </Suspense>
    </>
  );
}

function Router({ baseUrl }) {
  const [state, setState] = useState({ path: "/", count: 0 });
  setRoute = setState;
  const route = state instanceof Promise ? use(state) : state;
  useLayoutEffect(() => history.replaceState({}, "", `#${route.path}`), [route]);
  return (
    <AgentProvider baseUrl={baseUrl}>
      <Layout route={route} />
    </AgentProvider>
  );
}

export function start(baseUrl) {
  createRoot(document.querySelector("#app")).render(<Router baseUrl={baseUrl} />);
}
