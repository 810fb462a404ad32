import type { Json } from "../base/json.js";
import type { AppDeclaration, FunctionDeclaration, GroupDeclaration } from "../protocol/catalog.js";
import { AgentError } from "../protocol/errors.js";
import { checkName } from "../schema/check-declaration.js";
import type { AgentFunction, Untyped, UntypedParams } from "./agent-function.js";
import { CancelledError } from "./cancelled-error.js";
import { type AnyFunction, type CompiledFunction, compileFunction } from "./compile-function.js";
import type { CallResult } from "./run-call.js";
import { toJson } from "./to-json.js";

export interface RegistryConfig extends AppDeclaration {
  functions?: readonly AgentFunction<Untyped>[];
  groups?: readonly GroupConfig[];
}

export interface GroupConfig {
  name: string;
  description?: string;
  functions?: readonly AgentFunction<Untyped>[];
}

export interface Group {
  readonly name: string;
  /** Returns a function that removes this registration, and not a later one of the same name. */
  register<Params = UntypedParams, Result = Untyped>(fn: AgentFunction<Params, Result>): () => void;
  unregister(name: string): boolean;
}

/** A client that a registry is attached to. */
export interface RegistryHost {
  onChange(added: boolean): void;
  /** Runs a call with the client's approvals and events. */
  run(name: string, args: Json, registry: Registry): Promise<CallResult>;
}

export class Registry {
  readonly app: AppDeclaration;
  readonly #functions = new Map<string, CompiledFunction>();
  readonly #groups = new Map<string, GroupDeclaration>();
  readonly #hosts = new Set<RegistryHost>();
  readonly #runAlone: RegistryHost["run"];

  /** `runAlone` serves `execute` while no client is attached. */
  constructor(config: RegistryConfig, runAlone: RegistryHost["run"]) {
    const { name, description, persona, functions = [], groups = [] } = config;
    this.#runAlone = runAlone;
    this.app = { name, description, persona };
    for (const fn of functions) this.register(fn);
    for (const group of groups) this.createGroup(group);
  }

  createGroup({ name, description, functions = [] }: GroupConfig): Group {
    checkName("group", name);
    this.#groups.set(name, {
      name,
      description: description ?? this.#groups.get(name)?.description ?? "",
    });
    this.#changed(false);
    for (const fn of functions) this.#add(fn, name);
    return {
      name,
      register: (fn) => this.#add(fn, name),
      unregister: (member) => this.unregister(`${name}.${member}`),
    };
  }

  /** Adds a flat function. Returns a function that removes it, and not a later one of its name. */
  register<Params = UntypedParams, Result = Untyped>(
    fn: AgentFunction<Params, Result>,
  ): () => void {
    return this.#add(fn);
  }

  unregister(path: string): boolean {
    const removed = this.#functions.delete(path);
    if (removed) this.#changed(false);
    return removed;
  }

  /** Each function's `name` is its full path. */
  listFunctions(): FunctionDeclaration[] {
    return Array.from(this.#functions.values(), ({ declaration }) => declaration);
  }

  listGroups(): GroupDeclaration[] {
    return [...this.#groups.values()];
  }

  /** Calls a function as the agent would, and resolves with what its handler returned. */
  async execute(path: string, params: object = {}): Promise<Untyped> {
    const args = toJson(params) ?? {};
    const [host] = this.#hosts;
    const { outcome, value, thrown } = await (host?.run ?? this.#runAlone)(path, args, this);
    if (outcome.status === "success" || outcome.code === "unserializable_result") return value;
    if (thrown) throw thrown;
    const { code = "failed", error: message = "" } = outcome;
    if (outcome.status === "cancelled") throw new CancelledError(message);
    throw new AgentError({ type: "function_error", code, message });
  }

  /** For the client. */
  find(path: string): CompiledFunction | undefined {
    return this.#functions.get(path);
  }

  /** For the client. */
  attach(host: RegistryHost): () => void {
    this.#hosts.add(host);
    return () => this.#hosts.delete(host);
  }

  #add(fn: AnyFunction, group?: string): () => void {
    const compiled = compileFunction(fn, group);
    const path = compiled.declaration.name;
    this.#functions.set(path, compiled);
    this.#changed(true);
    return () => {
      if (this.#functions.get(path) === compiled) this.unregister(path);
    };
  }

  #changed(added: boolean): void {
    for (const host of this.#hosts) host.onChange(added);
  }
}
