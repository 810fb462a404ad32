// A `--config` module whose model answers with its system prompt.
export default {
  model: {
    id: "echo",
    generate: async ({ system }) => ({ finish: "stop", parts: [{ type: "text", text: system }] }),
  },
};
