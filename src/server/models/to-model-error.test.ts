import { expect, test } from "vitest";
import { toModelError } from "./to-model-error.js";

const quoted = { code: "PIN4711", reason: "divorce" };
const error = { type: "invalid_request_error", param: "tools[3].name", input: quoted };

test.each([
  [
    "an AI SDK model",
    { statusCode: 400, data: { error }, responseBody: JSON.stringify({ error }) },
  ],
  ["the openai client", { status: 400, error: { error } }],
  ["the openai client, in a list", { status: 400, error: [{ error }] }],
])("a failure of %s is logged with its codes, and nothing that it quotes", (_, fields) => {
  const thrown = Object.assign(new Error(`Bad input: ${JSON.stringify(quoted)}`), fields);
  expect(toModelError("m", thrown).message).toBe(
    "m refused the request (400, invalid_request_error, tools[3].name).",
  );
});
