export {
  call,
  type ScriptedCall,
  type ScriptedModel,
  type ScriptedModelOptions,
  type ScriptedReply,
  type ScriptedRequest,
  type ScriptedStep,
  scriptedModel,
} from "./scripted-model.js";
export { createTestAgent, type TestAgent, type TestAgentOptions } from "./test-agent.js";
