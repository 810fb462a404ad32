import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { onTestFinished, vi } from "vitest";
import { anthropicMessages } from "./servers/anthropic-messages.js";
import { chatCompletions } from "./servers/chat-completions.js";
import { gemini } from "./servers/gemini.js";
import { openAiResponses } from "./servers/openai-responses.js";
import { KEY, type Step, startStrictServer } from "./servers/strict-server.js";

function fromVariables(model, variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return model;
}

export const openai = {
  name: "OpenAI",
  protocol: openAiResponses,
  option: (url, key) =>
    fromVariables("openai:gpt-5", { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key }),
};

export const anthropic = {
  name: "Anthropic",
  protocol: anthropicMessages,
  option: (url, key) =>
    fromVariables("anthropic:claude-sonnet-5", { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key }),
};

export const google = {
  name: "Gemini",
  protocol: gemini,
  option: (url, key) =>
    fromVariables("google:gemini-3-flash-preview", {
      GOOGLE_GEMINI_BASE_URL: url,
      GOOGLE_GENERATIVE_AI_API_KEY: "",
      GEMINI_API_KEY: key,
    }),
};

export function compatible(model = "qwen3") {
  return {
    name: `a compatible server with ${model}`,
    protocol: chatCompletions,
    option: (url, key) => ({ name: model, url: `${url}/v1`, key }),
  };
}

export const googleObject = {
  name: "a Gemini model object",
  protocol: gemini,
  option: (url, apiKey) =>
    createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey })("gemini-3-flash-preview"),
};

export const PROVIDERS = [openai, anthropic, google, compatible()];

export const anthropicObject = {
  name: "an Anthropic model object",
  protocol: anthropicMessages,
  option: (url, apiKey) => createAnthropic({ baseURL: `${url}/v1`, apiKey })("claude-sonnet-5"),
};

export function otherObject(model = "qwen3") {
  return {
    name: "a model object of another provider",
    protocol: chatCompletions,
    option: (url, apiKey) =>
      createOpenAI({ name: "acme", baseURL: `${url}/v1`, apiKey }).chat(model),
  };
}

export const MODEL_OBJECTS = [
  googleObject,
  {
    name: "an OpenAI model object",
    protocol: openAiResponses,
    option: (url, apiKey) => createOpenAI({ baseURL: `${url}/v1`, apiKey })("gpt-5"),
  },
  anthropicObject,
  otherObject(),
];

/** Starts the provider's strict server for this test, and gives the `model` option that reaches it. */
export async function startProvider(provider, script: Step[], key = KEY) {
  const vendor = await startStrictServer(provider.protocol);
  onTestFinished(vendor.close);
  vendor.script = script;
  return { vendor, option: provider.option(vendor.url, key) };
}
