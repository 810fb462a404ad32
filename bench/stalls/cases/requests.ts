// What several kinds of case send.
import { randomUUID } from "node:crypto";
import { reads } from "../mock-model.js";
import type { User } from "../user.js";

export type Case = (user: User) => Promise<unknown>;

export function refusedPage(user: User, fields: object, status = 413): Promise<string> {
  const page = { journal: "j", catalogKey: "k", ...fields };
  const start = { conversationId: user.conversationId, turnId: randomUUID() };
  return user.post(
    "/chat/v1/turn",
    { ...start, message: { text: "a", opens: true }, page },
    status,
  );
}

export function unknownTurn(user: User, fields: object, status: number): Promise<string> {
  return user.post(
    "/chat/v1/turn",
    { conversationId: "c", turnId: randomUUID(), ...fields },
    status,
  );
}

export const agUi = (user: User, fields: object, status?: number): Promise<string> =>
  user.post("/ag-ui", { threadId: randomUUID(), runId: "r", ...fields }, status);

export const question = { id: "m", role: "user", content: "Hello" };

/** `outcome` is asked anew for each call. */
export async function returns(user: User, outcome: () => object, reply = reads(1)): Promise<void> {
  await user.answer(await user.say({ replies: [reply] }), outcome);
}
