// Files under chaos: every other message has an attachment, and its first step returns a file.
import { until } from "../reliability/support/tab.js";
import { contentOf } from "./uploads-app.js";

export function withFiles(plan) {
  if (!/[02468]$/.test(plan.name)) return plan;
  plan.steps[0].calls.unshift({ name: "export", arguments: { key: `${plan.name}.export` } });
  return { ...plan, attachment: `${plan.name}.txt` };
}

/**
 * A page that goes before its browser has stored a file does lose it, and says so. The blows wait
 * until that moment is over.
 */
export async function untilAttachmentIsKept(tab, { attachment }) {
  const isSafe = (name) =>
    sessionStorage[`kept ${name}`] || !client.getSnapshot().messages.some(({ unsent }) => unsent);
  if (attachment) await until(() => tab.run(isSafe, attachment));
}

const filesIn = ({ parts }) =>
  parts.flatMap((part) => (part.type === "file" ? part : (part.call?.files ?? [])));

/** By id, the text of each file that the messages name. */
export async function readFiles(connect, messages) {
  const texts = {};
  for (const { id } of messages.flatMap(filesIn))
    texts[id] = await until(async () => (await connect().getAttachment(id)).text()).catch(() => "");
  return texts;
}

/** `uploadedIds` are all that any page has posted, whether or not a message names them. */
export function auditFiles(conversations, reports, uploadedIds) {
  const result = { files: { stored: 0, lostBeforeKept: 0 }, faults: [] };
  const check = (holds, kind, where) => holds || result.faults.push({ kind, where });

  function checkStored(files, name, texts) {
    check(files.length === 1, "file lost or doubled", name);
    check(texts[files[0]?.id] === contentOf(name), "file changed", name);
    result.files.stored += files.length;
  }

  for (const { plans, stored, texts } of conversations) {
    for (const [index, { name, attachment }] of plans.entries()) {
      const [message, answer] = stored.slice(2 * index);
      if (!attachment || !answer) continue;
      checkStored(filesIn(message), attachment, texts);

      const key = `${name}.export`;
      const { status, unsavedFiles } = answer.parts.find(({ call }) => call)?.call ?? {};
      const wasKept = reports.some((it) => it.kind === "kept" && it.key === key);
      if (unsavedFiles && !wasKept) result.files.lostBeforeKept++;
      else if (status === "success") checkStored(filesIn(answer), key, texts);
    }
  }
  for (const id of uploadedIds) {
    const isNamed = conversations.some(({ texts }) => id in texts);
    check(isNamed, "file stored twice, or for nothing", id);
  }
  return result;
}
