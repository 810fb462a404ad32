// The part of node-llama-cpp 3 that is used here. It is an optional peer, so its types may be absent.

import type { Json, JsonObject } from "../../../base/json.js";

export interface LlamaModule {
  getLlama(options: { build: "never"; logLevel: "error"; progressLogs: false }): Promise<Llama>;
  LlamaChat: new (options: { contextSequence: Sequence }) => Chat;
  LlamaGrammarEvaluationState: new (options: { model: Weights; grammar: object }) => object;
}

export interface Llama {
  readonly cpuMathCores: number;
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<Weights>;
  createGrammar(options: { grammar: string }): Promise<object>;
  dispose(): Promise<void>;
}

export interface Weights {
  readonly trainContextSize: number;
  readonly tokenizer: unknown;
  readonly fileInfo: {
    metadata: { general: { architecture: string }; tokenizer: { chat_template?: string } };
  };
  tokenize(text: string, specialTokens: boolean): number[];
  detokenize(tokens: number[]): string;
  createContext(options: {
    contextSize: number;
    threads: number;
  }): Promise<{ getSequence(): Sequence }>;
}

export interface Sequence {
  readonly nextTokenIndex: number;
  readonly tokenMeter: { usedOutputTokens: number };
  adaptStateToTokens(tokens: number[], allowShift: false): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  evaluateWithMetadata(
    tokens: number[],
    metadata: { confidence: boolean },
    options: { grammarEvaluationState?: object },
  ): AsyncIterable<{ token: number; confidence?: number }>;
}

export interface ChatCall {
  type: "functionCall";
  name: string;
  params: JsonObject;
  result: Json;
  startsNewChunk: boolean;
}

export type ChatItem =
  { type: "system" | "user"; text: string } | { type: "model"; response: (string | ChatCall)[] };

export type ChatFunctions = Record<string, { description: string; params: JsonObject }>;

export interface CallChunk {
  callIndex: number;
  functionName: string;
  paramsChunk: string;
}

export interface Chat {
  readonly chatWrapper: {
    generateContextState(options: { chatHistory: ChatItem[]; availableFunctions: ChatFunctions }): {
      contextText: { tokenize(tokenizer: unknown): number[] };
    };
  };
  generateResponse(
    history: ChatItem[],
    options: {
      functions: ChatFunctions;
      maxTokens: number;
      maxParallelFunctionCalls: number;
      contextShift: { size: number };
      signal: AbortSignal;
      onTextChunk(text: string): void;
      onFunctionCallParamsChunk(chunk: CallChunk): void;
    },
  ): Promise<{
    functionCalls?: { functionName: string; params: Json }[];
    metadata: { stopReason: string };
  }>;
}
