/**
 * OpenTelemetry's well-known provider names, by how our own prefixes and the AI SDK's provider ids
 * begin. The first match counts. Any other provider keeps its own name.
 */
const PROVIDER_NAMES: [RegExp, string][] = [
  [/^(google\.)?vertex/i, "gcp.vertex_ai"],
  [/^google/, "gcp.gemini"],
  [/^(amazon-)?bedrock/, "aws.bedrock"],
  [/^azure/, "azure.ai.openai"],
  [/^mistral/, "mistral_ai"],
  [/^xai/, "x_ai"],
  // The conventions ask for the client's best knowledge, which is the API that the server speaks.
  [/^compatible$/, "openai"],
];

export interface ModelAttributes {
  "gen_ai.provider.name": string;
  "gen_ai.request.model": string;
}

/** Splits a model's id, such as `anthropic.messages:NAME`, as the GenAI conventions want it. */
export function modelAttributes(modelId: string): ModelAttributes {
  const [, provider = "custom", name = modelId] = /^([^:]+):(.+)$/.exec(modelId) ?? [];
  const wellKnown = PROVIDER_NAMES.find(([pattern]) => pattern.test(provider))?.[1];
  return {
    "gen_ai.provider.name": wellKnown ?? provider.replace(/\..*/, ""),
    "gen_ai.request.model": name,
  };
}
