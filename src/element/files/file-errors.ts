import type { Strings } from "../strings.js";

/** The text for each code that a file is refused with. */
export const FILE_ERRORS = new Map<string | undefined, keyof Strings>([
  ["file_too_large", "errorFileTooLarge"],
  ["file_empty", "errorFileEmpty"],
  ["file_type_unsupported", "errorFileType"],
  ["file_unreadable", "errorFileUnreadable"],
  ["file_not_utf8", "errorFileUnreadable"],
  ["file_lost", "errorFileLost"],
  ["file_not_found", "errorFileLost"],
  ["file_not_saved", "errorUpload"],
  ["too_many_files", "errorTooManyFiles"],
]);
