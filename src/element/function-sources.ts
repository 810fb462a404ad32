import type { AgentClient } from "../client/agent-client.js";
import { fetchCode } from "./fetch-code.js";

/** What a page already has that can be made into functions. Each is an attribute of the element. */
export interface SourceOptions {
  /** Each `<form toolname>` is a function. */
  forms?: boolean;
  /** The agent can read the page, act on it and point at things. */
  pageControl?: boolean;
  /** The address of an OpenAPI document, each of whose operations is a function. */
  openapi?: string;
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

/** Keeps on a client the functions of the sources that are turned on, and fetches only their code. */
export class FunctionSources {
  readonly #added = new Map<Name, { client: AgentClient; value: unknown; remove: Remove }>();

  /** With no client, it removes them all. */
  update(client?: AgentClient, options: SourceOptions = {}): void {
    for (const name of Object.keys(SOURCES) as Name[]) {
      const value = options[name];
      const added = this.#added.get(name);
      if (added?.client === client && added?.value === value) continue;
      added?.remove();
      this.#added.delete(name);
      // Frameworks pass on a bare attribute as an empty text, which means true.
      if (client && (value ?? false) !== false)
        this.#added.set(name, { client, value, remove: addSource(client, name, value) });
    }
  }
}

/** Turns wait for the first try to fetch the code. If that fails they go on, and so do the tries. */
function addSource(client: AgentClient, name: Name, value: unknown): Remove {
  let isWanted = true;
  let registering: Promise<Remove | undefined> | undefined;
  client.expectFunctions(
    new Promise((settle) => {
      registering = fetchCode(SOURCES[name], settle).then((register) =>
        isWanted ? register(client, value) : undefined,
      );
      registering.catch(console.error).then(settle);
    }),
  );
  return () => {
    isWanted = false;
    registering?.then((remove) => remove?.()).catch(() => {});
  };
}
