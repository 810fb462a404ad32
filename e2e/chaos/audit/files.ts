import { contentOf } from "../page/files.js";
import { Result } from "./result.js";

export const filesIn = ({ parts }) =>
  parts.flatMap((part) => (part.type === "file" ? part : (part.call?.files ?? [])));

/** A turn with an attachment also has a first call that returns a file. Both must arrive unchanged. */
export function auditFiles(audit) {
  const { plan, message, answer, calls } = audit;
  if (!plan.attachment || !answer) return;
  checkStored(audit, message, plan.attachment);

  const [{ planned, stored }] = calls;
  const wasKept = audit.reported("kept", planned.key).length > 0;
  if (stored?.unsavedFiles && !wasKept) audit.count("files lost before the browser had them");
  else if (stored?.status === "success") checkStored(audit, answer, planned.key);
}

function checkStored(audit, message, name) {
  const files = filesIn(message);
  audit.count("files stored", files.length);
  audit.check(files.length === 1, "file lost or doubled", { message }, name);
  for (const file of files) {
    const text = audit.turn.texts[file.id];
    audit.check(text === contentOf(name), "file changed", { file, length: text?.length }, name);
  }
}

/** Every file that a page has posted is one that a message names. */
export function auditUploads(turns, uploadedIds) {
  const result = new Result();
  const named = new Set(turns.flatMap(({ texts }) => Object.keys(texts)));
  for (const id of uploadedIds)
    if (!named.has(id))
      result.faults.push({ kind: "file stored twice, or for nothing", where: id });
  return result;
}
