import { defer } from "../base/waiting.js";
import type { AgentClient } from "../client/agent-client.js";
import { fetchCode } from "./fetch-code.js";
import type { SourceOptions } from "./source-options.js";

interface Sources {
  readonly wanted: SourceOptions & { client?: AgentClient };
}

type Name = keyof SourceOptions;
type Remove = () => void;
type Register = (client: AgentClient, value: unknown) => Remove | Promise<Remove>;

const SOURCES: Record<Name, () => Promise<Register>> = {
  forms: async () => (await import("../page-control/forms/register-forms.js")).registerForms,
  pageControl: async () => {
    const { registerPageControl } = await import("../page-control/register-page-control.js");
    return (client) => registerPageControl(client);
  },
  openapi: async () => (await import("../openapi/add-open-api.js")).addOpenApi,
};

interface Added {
  client: AgentClient;
  value: unknown;
  /** Resolves once its functions are registered, or the first try to fetch their code has failed. */
  settled: Promise<unknown>;
  remove: Remove;
}

const addedBy = new WeakMap<Sources, Map<Name, Added>>();

/** Adds and removes sources until they are as wanted, and fetches the code of only those. */
export function updateSources(sources: Sources): Promise<unknown> {
  const { client, ...options } = sources.wanted;
  const added = addedBy.get(sources) ?? new Map<Name, Added>();
  addedBy.set(sources, added);
  for (const name of Object.keys(SOURCES) as Name[]) {
    const value = options[name];
    const old = added.get(name);
    if (old?.client === client && old?.value === value) continue;
    old?.remove();
    added.delete(name);
    if (client && value) added.set(name, addSource(client, name, value));
  }
  return Promise.all(Array.from(added.values(), ({ settled }) => settled));
}

function addSource(client: AgentClient, name: Name, value: unknown): Added {
  let isWanted = true;
  const firstFailure = defer<unknown>();
  const registering = fetchCode(SOURCES[name], firstFailure.resolve)
    .then((register) => (isWanted ? register(client, value) : undefined))
    .catch(console.error);
  const remove = (): void => {
    isWanted = false;
    void registering.then((unregister) => unregister?.());
  };
  return { client, value, settled: Promise.race([registering, firstFailure.promise]), remove };
}
