import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { startApp } from "./app.js";

/** Long enough for a lease to have run out, and too short for anything else to have expired. */
const AGE_MS = 5 * 60_000;

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

/**
 * Fills an empty database with its store's recording, and starts today's server on it.
 * `tabs` is what each user's browser had stored. All times move, as if that was five minutes ago.
 */
export async function openRecording({ database, query }) {
  const store = database.startsWith("postgres:") ? "postgres" : "sqlite";
  const recording = read(`${store}.json`);
  const { recordedAt, origin } = JSON.parse(recording);
  const shift = Date.now() - AGE_MS - recordedAt;
  const moveTimes = (text) => text.replace(/\b\d{13}\b/g, (time) => Number(time) + shift);

  await query(moveTimes(read(`${store}.sql`)));
  const app = await startApp(database);
  onTestFinished(() => app.close());
  const { tabs } = JSON.parse(moveTimes(recording).replaceAll(origin, app.url));
  return { ...app, tabs };
}

/** A message of the client in one line: its role, its status, and its text and calls in order. */
export function outlineMessage({ role, status, parts }) {
  const outlines = parts.map(({ text, call }) => text ?? `${call.functionName}=${call.status}`);
  return [role, status, ...outlines].join(" | ");
}

/** The history that the model got with the last request whose user's message was `text`. */
export function historyFor(model, text) {
  const { messages } = model.requests.findLast(({ userText }) => userText === text);
  return messages.flatMap((message) => {
    if (message.role === "user") return { user: message.parts[0].text };
    if (message.role === "tool") return message.results.map(({ content }) => JSON.parse(content));
    return message.parts.map((part) => part.text ?? { call: part.name, ...part.arguments });
  });
}

/** The start of the history of "Do four things", up to the results that a page has to give. */
export const FOUR_THINGS = [
  { user: "Do four things" },
  "Working.",
  { call: "lookUp", key: "on the server" },
  { call: "save", key: "finished" },
  { call: "hold", key: "started" },
  { call: "save", key: "not begun" },
  { status: "success", result: "lookUp on the server" },
];
