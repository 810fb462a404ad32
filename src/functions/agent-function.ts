import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { JsonSchema } from "../protocol/catalog.js";
import type { CallView } from "./call-view.js";

// biome-ignore lint/suspicious/noExplicitAny: without a typed schema, a handler must be able to use its values as it declared them.
export type Untyped = any;

export type UntypedParams = Record<string, Untyped>;

/** What a value is after it has been stored as JSON. A date, for one, is then a string. */
type AsJson<Value> = Value extends { toJSON(): infer Stored }
  ? Stored
  : Value extends bigint | Response | Blob | ReadonlyMap<unknown, unknown> | ReadonlySet<unknown>
    ? Untyped
    : { [Key in keyof Value]: AsJson<Value[Key]> };

/** A JSON Schema as it is written in an app, where TypeScript may have widened its literals. */
export type SchemaInput = JsonSchema | Readonly<Record<string, unknown>>;

/** One entry of the older, OpenAPI-style list of parameters. */
export interface ParameterDef {
  name: string;
  schema?: SchemaInput;
  required?: boolean;
  description?: string;
}

/** Documents a result for the model. The result is neither checked nor changed. */
export interface ReturnDef {
  description?: string;
  schema?: SchemaInput;
  zodSchema?: StandardSchemaV1;
}

/** What every call has, wherever it runs. */
export interface CallContext {
  /** Aborts on a stop, on a timeout, and when the page goes away. */
  signal: AbortSignal;
  /** Unique to this call, and so fit to be an idempotency key. */
  invocationId: string;
  conversationId: string | undefined;
}

export interface HandlerContext extends CallContext {
  /** A file that the user attached or a function returned. It rejects for anyone else's. */
  getAttachment(id: string): Promise<File>;
}

export type Handler<Params = UntypedParams, Result = Untyped, Context = HandlerContext> = (
  params: Params,
  onProgress: (progress: number) => void,
  context: Context,
) => Result | Promise<Result>;

export interface Hooks<Params = UntypedParams, Result = Untyped> {
  /** Awaited before the handler. A throw stops the call; a `CancelledError` marks it cancelled. */
  onStart?(params: Params): unknown;
  /** This and the next two aren't awaited. A throw is reported and changes nothing. */
  onSuccess?(result: Result): unknown;
  /** Gets a `CancelledError` at a stop. Not called for one that the function threw, nor before `onStart`. */
  onError?(error: Error): unknown;
  onProgress?(progress: number): unknown;
}

export interface FunctionDefinition<
  Params = UntypedParams,
  Result = Untyped,
  Context = HandlerContext,
> {
  /** The model decides from this when to call the function. */
  description: string;
  /** A schema of Zod 4, or of any Standard Schema library that can emit JSON Schema. */
  zodSchema?: StandardSchemaV1<unknown, Params>;
  /** Used when there is no `zodSchema`. With neither, any object is accepted. */
  parameters?: SchemaInput | readonly ParameterDef[];
  returns?: ReturnDef;
  hooks?: Hooks<NoInfer<Params>, NoInfer<Result>>;
  /** It changes nothing, so it may overlap its like and run again after an interruption. */
  readOnly?: boolean;
  requiresApproval?: boolean;
  /** Words the approval's question, and implies `requiresApproval`. A throw fails the call. */
  confirm?(params: NoInfer<Params>, context: Context): string | Promise<string>;
  /**
   * Takes a successful call back when the user asks, at most once. It gets the validated params, and
   * the whole result as JSON carries it. A throw means that the undo failed.
   */
  undo?(
    call: { params: NoInfer<Params>; result: NoInfer<AsJson<Result>> },
    context: Context,
  ): unknown;
  /** What the model is told in place of the result. Cards, events and scripts get the whole. */
  toModelOutput?(
    result: NoInfer<Result>,
    call: { params: NoInfer<Params>; invocationId: string },
  ): unknown;
  /** Draws the call's card in the chat. Nothing, or a throw, leaves the standard card. */
  render?(call: CallView): unknown;
}

export interface AgentFunction<Params = UntypedParams, Result = Untyped, Context = HandlerContext>
  extends FunctionDefinition<Params, Result, Context> {
  name: string;
  handler: Handler<Params, Result, Context>;
}

/** Gives a function that is written inside a larger object its inferred types. */
export function defineFunction<Params = UntypedParams, Result = Untyped>(
  fn: AgentFunction<Params, Result>,
): AgentFunction<Params, Result> {
  return fn;
}
