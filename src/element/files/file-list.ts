import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import type { CallView } from "../../functions/call-view.js";
import type { Translate } from "../strings.js";
import { loadFileParts } from "./load-file-parts.js";

/** The attachments of a user's message. */
export function messageFiles(message: Message, t: Translate): TemplateResult | typeof nothing {
  const files = message.parts.filter((part) => part.type === "file");
  if (files.length === 0) return nothing;
  loadFileParts();
  return html`<pagehand-files .files=${files} .progress=${message.uploadProgress}
    .unseen=${message.unseenFiles} .t=${t}></pagehand-files>`;
}

/** The files that a call returned. */
export function callFiles(
  call: CallView,
  unseen: Message["unseenFiles"],
  t: Translate,
): TemplateResult | typeof nothing {
  const { files, unsavedFiles } = call;
  if (!files?.length && !unsavedFiles?.length) return nothing;
  loadFileParts();
  return html`<pagehand-files .files=${files} .unsaved=${unsavedFiles}
    .unseen=${unseen} .t=${t}></pagehand-files>`;
}
