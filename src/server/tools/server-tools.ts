import type {
  AgentFunction,
  HandlerContext,
  Untyped,
  UntypedParams,
} from "../../functions/agent-function.js";
import type { CompiledFunction } from "../../functions/compile-function.js";
import type { GroupDeclaration } from "../../protocol/catalog.js";
import type { User } from "../turn/turn.js";

export interface ToolContext extends HandlerContext {
  /** Undefined for an anonymous visitor. */
  user: User | undefined;
}

/** It has no `render`: the page draws its card, with `client.registerRenderer`. */
export interface ServerTool<Params = UntypedParams, Result = Untyped>
  extends Omit<AgentFunction<Params, Result, ToolContext>, "render"> {}

/** Gives a tool that is written inside a list its inferred types. */
export function defineTool<Params = UntypedParams, Result = Untyped>(
  tool: ServerTool<Params, Result>,
): ServerTool<Params, Result> {
  return tool;
}

export interface ToolList {
  groups: GroupDeclaration[];
  functions: CompiledFunction[];
}

/** Somewhere that server tools come from. */
export interface ToolSource {
  /**
   * Asked at the start of each turn and before each step's calls, so it should be cached. It never
   * rejects: a source that is down lists nothing. The same list again should be the same object.
   */
  list(user: User | undefined): Promise<ToolList>;
  close?(): Promise<void>;
}

export function listTools(sources: ToolSource[], user: User | undefined): Promise<ToolList[]> {
  return Promise.all(sources.map((source) => source.list(user)));
}
