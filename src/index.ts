export type { Json } from "./base/json.js";
export { AgentClient, AgentClient as AgoClient } from "./client/agent-client.js";
export { defineRegistry } from "./client/define-registry.js";
export type { ClientEvents, FunctionResult, MessageChunk } from "./client/events.js";
export type { AgentClientOptions, ClientLimits } from "./client/options.js";
export type { ContextSource } from "./client/page/page-declarations.js";
export type { PageControl, PageStateOptions } from "./client/page/page-state-function.js";
export type { Route } from "./client/page/route.js";
export type {
  Approval,
  Attachment,
  Invocation,
  Message,
  MessagePart,
  MessageStatus,
  Question,
  Snapshot,
} from "./client/snapshot.js";
export {
  type AgentFunction,
  defineFunction,
  type FunctionDefinition,
  type Handler,
  type HandlerContext,
  type Hooks,
  type ParameterDef,
  type ReturnDef,
} from "./functions/agent-function.js";
export type { CallStatus, CallView } from "./functions/call-view.js";
export { CancelledError } from "./functions/cancelled-error.js";
export type { PageActions, PageActionView } from "./functions/page-actions.js";
export type {
  Group,
  GroupConfig,
  Registry,
  RegistryConfig,
} from "./functions/registry.js";
export { withMeta } from "./functions/with-meta.js";
export type { Catalog, FunctionDeclaration, JsonSchema, Scenario } from "./protocol/catalog.js";
export { type Effect, effectOf } from "./protocol/effect.js";
export { AgentError } from "./protocol/errors.js";
export type { FilePart, FileRules, UnsavedFile } from "./protocol/files.js";
export type { Feedback, StandingAction, UndoableCall } from "./protocol/message-actions.js";
export type { Outcome, OutcomeStatus } from "./protocol/outcome.js";
export type {
  UndoOptions,
  UndoOutcome,
  UndoProblem,
  UndoStatus,
  UndoView,
} from "./protocol/undo.js";
export type { Conversation, Source, Warning } from "./protocol/wire.js";
