import { expect } from "vitest";

/** All the text of a request's messages. */
export const textOf = ({ messages }) => JSON.stringify(messages);

export const copiesOf = (text, request) => textOf(request).split(text).length - 1;

export const userMessages = ({ messages }) => messages.filter(({ role }) => role === "user");

export const resultsOf = ({ messages }) =>
  messages.flatMap(({ results = [] }) => results).map(({ content }) => JSON.parse(content));

function extendsRequest(next, previous) {
  const start = { ...next, messages: next.messages.slice(0, previous.messages.length) };
  return ["system", "tools", "messages"].every(
    (key) => JSON.stringify(start[key]) === JSON.stringify(previous[key]),
  );
}

/** The requests that a prompt cache can't serve from the one before. */
export const cacheBreaks = (requests) =>
  requests.filter((request, index) => index > 0 && !extendsRequest(request, requests[index - 1]));

/** Roles alternate as vendors demand, and every call has its result. */
export function expectWellFormed({ messages }) {
  expect(messages.map(({ role }) => role[0]).join("")).toMatch(/^(u(at)*a)*u(at)*$/);
  messages.forEach((message, index) => {
    const ids = message.parts?.filter(({ type }) => type === "call").map(({ id }) => id) ?? [];
    expect(messages[index + 1]?.results?.map(({ callId }) => callId) ?? []).toEqual(ids);
  });
}

/** Rows as an app would return them, with `mark` in the last. */
export function rows(bytes, mark = "") {
  const row = (id) => ({ id: `ord_${1000 + id}`, customer: "Corner Bakery", status: "shipped" });
  const count = Math.ceil(bytes / (JSON.stringify(row(0)).length + 1));
  return [...Array.from({ length: count }, (_, id) => row(id)), { mark }];
}

/** The entries of a summary request. */
export const transcriptOf = ({ userText }) => userText.split("\n").map((line) => JSON.parse(line));
