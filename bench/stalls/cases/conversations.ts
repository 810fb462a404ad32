import { filling, LIMITS, times, words } from "../inputs.js";
import { fullStep } from "../mock-model.js";
import type { User } from "../user.js";
import type { Case } from "./requests.js";

async function reopenAndDelete(user: User): Promise<void> {
  await user.request(`/api/sdk/v1/conversations/${user.conversationId}`);
  await user.request(`/chat/v1/conversations/${user.conversationId}`);
  await user.request(`/chat/v1/conversations/${user.conversationId}`, { method: "DELETE" });
}

export const CONVERSATIONS: Record<string, Case> = {
  "Conversation of 100 long messages": async (user) => {
    for (let n = 0; n < 100; n++) await user.say({ text: words(LIMITS.messageCharacters) });
    await reopenAndDelete(user);
  },
  "Editing the first of 1,000 messages": async (user) => {
    const first = await user.say({});
    for (let n = 1; n < 1_000; n++) await user.say({ text: words(2_000) });
    await user.say({ replaces: first.id });
  },
  "Deleting a conversation with 100 MB of files": async (user) => {
    await user.say({ files: await uploadTen(user) });
    await reopenAndDelete(user);
  },
  "Deleting a user with 200 MB of files": async (user) => {
    await user.say({ files: await uploadTen(user) });
    await uploadTen(user);
    await user.request("/delete-user");
  },
  "Turn of 24 steps of 32 full results": async (user) => {
    const result = times(1_500, (id) => ({ id, name: words(8) }));
    let turn = await user.say({ replies: [fullStep("read")] });
    for (let left = LIMITS.steps - 2; left >= 0; left--)
      turn = await user.answer(turn, () => ({ result }), {
        replies: left > 0 ? [fullStep("read")] : [],
      });
    await user.say({});
    await reopenAndDelete(user);
  },
};

async function uploadTen(user: User): Promise<string[]> {
  const ids: string[] = [];
  for (let n = 0; n < 10; n++) ids.push(await user.upload("a.txt", filling("a")));
  return ids;
}
