import { html, type TemplateResult } from "lit";
import { toLocale } from "../../base/to-locale.js";
import type { Attachment } from "../../client/snapshot.js";
import type { FilePart } from "../../protocol/files.js";
import { pathIcon } from "../icons.js";
import type { Strings, Translate } from "../strings.js";
import { FILE_ERRORS } from "./file-errors.js";

const BY_CODE = new Map<string | undefined, keyof Strings>([
  ...FILE_ERRORS,
  ["daily_budget", "errorBudget"],
  ["rate_limited", "errorTooFast"],
]);

/** Why a file can't be attached, with the limit or the remedy where there is one. */
export function attachmentProblem(file: Attachment, t: Translate, language: string): string {
  const { error, rules } = file;
  const reason = t(BY_CODE.get(error?.code) ?? "errorUpload");
  // A smaller file was refused by a proxy, whose limit isn't known.
  if (rules && error?.code === "file_too_large" && file.size > rules.fileBytes)
    return `${reason} ${t("fileLimit", { limit: formatSize(rules.fileBytes, language) })}`;
  if (rules && error?.code === "too_many_files")
    return `${reason} ${t("fileLimit", { limit: rules.filesPerMessage })}`;
  if (error?.code === "file_not_utf8") return `${reason} ${t("fileSaveAsUtf8")}`;
  if (error?.code === "file_unreadable") return `${reason} ${t("fileMayBeFolder")}`;
  return reason;
}

export function formatSize(bytes: number, language: string): string {
  const isSmall = bytes < 2 ** 20;
  const size = isSmall ? Math.ceil(bytes / 2 ** 10) : bytes / 2 ** 20;
  const unit = isSmall ? "kilobyte" : "megabyte";
  const format = { style: "unit", unit, maximumFractionDigits: 1 } as const;
  return size.toLocaleString(toLocale(language), format);
}

export function fileIcon(): TemplateResult {
  return pathIcon("file", "M13 3H6v18h12V8Zm0 0v5h5M9 13h6M9 17h4");
}

export function fileLabel({ name }: Pick<FilePart, "name">, detail: unknown): TemplateResult {
  return html`<span class="file-label"><b title=${name}><bdi>${name}</bdi></b>${detail}</span>`;
}
