export { CancelledError } from "../functions/cancelled-error.js";
export type {
  Budget,
  ConsoleSession,
  ConversationPage,
  FunctionList,
  GapList,
  MatchList,
  Overview,
  SavedCase,
  Transcript,
  UserSummary,
} from "../protocol/console.js";
export { AgentError } from "../protocol/errors.js";
export type { Limits, UserLimits } from "./base/limits.js";
export type { Logger } from "./base/logger.js";
export type { ConsoleAccess, ConsoleOptions, Price } from "./console/options.js";
export { type AgentServer, createAgentServer } from "./create-agent-server.js";
export {
  createRouteHandlers,
  type RouteHandlers,
  type RouteOptions,
} from "./create-route-handlers.js";
export type { FeedbackEntry } from "./engine/list-feedback.js";
export type { KnowledgeOption } from "./help/options.js";
export type { Authenticate } from "./http/identity.js";
export type { JwtOptions } from "./http/jwt.js";
export type { McpServerOptions } from "./mcp/options.js";
export {
  type Model,
  ModelError,
  type ModelMessage,
  type ModelReply,
  type ModelRequest,
} from "./models/model.js";
export type { EmbeddingsOption } from "./models/resolve-embedder.js";
export type { ModelOption } from "./models/resolve-model.js";
export type { AgentServerOptions } from "./options.js";
export type { ForUser, UserOptions } from "./settings/user-options.js";
export { defineTool, type ServerTool, type ToolContext } from "./tools/server-tools.js";
export type { User } from "./turn/turn.js";
export type { OnTurnEnd, TurnEnd } from "./turn-end.js";
