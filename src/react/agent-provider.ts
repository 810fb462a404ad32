import {
  createElement,
  type ReactElement,
  type ReactNode,
  useEffect,
  useInsertionEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { AgentScope } from "../bindings/agent-scope.js";
import type { ProviderOptions } from "../bindings/provider-options.js";
import { AgentClient } from "../client/agent-client.js";
import type { AgentClientOptions } from "../client/options.js";
import { CommitProbe, Commits } from "./commits.js";
import { useSameReact } from "./use-same-react.js";
import { ScopeContext } from "./use-scope.js";

export type AgentProviderProps = ProviderOptions & { children?: ReactNode };

/** Gives its children one client. A new `baseUrl`, `storageKey` or `client` replaces it. */
export function AgentProvider(props: AgentProviderProps): ReactElement {
  useSameReact();
  const { client: given, baseUrl, storageKey, registry, approvalPolicy, children } = props;
  const latest = useRef(props as AgentClientOptions);
  useInsertionEffect(() => {
    latest.current = props as AgentClientOptions;
  });

  const [commits] = useState(() => new Commits());
  const scope = useMemo(() => {
    const options = { ...latest.current, baseUrl: baseUrl as string, storageKey };
    const client = given ?? dormantClient(options, () => latest.current);
    return new AgentScope(client, commits);
  }, [given, baseUrl, storageKey, commits]);
  const { client } = scope;

  // Unlike other effects, this kind ends only on a real unmount: not in strict mode's rehearsal, nor
  // when hidden. It also ends before the effects of a successor, which can then take over the turn.
  useInsertionEffect(() => (given ? undefined : () => client.destroy()), [given, client]);

  // A client with any policy makes every server tool wait for the page, so none stands in for it.
  useInsertionEffect(() => {
    if (!given) client.setApprovalPolicy(approvalPolicy);
  }, [given, client, approvalPolicy]);

  useEffect(() => registry && client.addRegistry(registry), [client, registry]);

  // A parent's effects run after its children's, so their functions are registered by now.
  useEffect(() => {
    if (given || latest.current.autoResume === false) return;
    const mounted = new AbortController();
    void client.resumeWhenReady({ signal: mounted.signal });
    return () => mounted.abort();
  }, [given, client]);

  const probe = createElement(CommitProbe, { commits });
  return createElement(ScopeContext.Provider, { value: scope }, children, probe);
}

/** Touches nothing until it is used, since React may discard what a render made. */
function dormantClient(options: AgentClientOptions, latest: () => AgentClientOptions): AgentClient {
  return new AgentClient({
    ...options,
    autoResume: false,
    registry: undefined,
    getToken: () => latest().getToken?.(),
    headers() {
      const { headers = {} } = latest();
      return typeof headers === "function" ? headers() : headers;
    },
  });
}
