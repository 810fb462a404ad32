import { AgentError, invalidRequest } from "../../protocol/errors.js";

const MEGABYTE = 1024 * 1024;

export function tooLarge(name: string, fileBytes: number): AgentError {
  const limit =
    fileBytes < MEGABYTE ? `${fileBytes} bytes` : `${Number((fileBytes / MEGABYTE).toFixed(1))} MB`;
  return invalidRequest("file_too_large", `"${name}" is over the limit of ${limit}.`, 413);
}

export function empty(name: string): AgentError {
  return invalidRequest("file_empty", `"${name}" is empty.`);
}

export function unreadable(name: string): AgentError {
  const message = `"${name}" can't be read. It may be a folder, or have changed since it was picked.`;
  return invalidRequest("file_unreadable", message);
}

/** It counts as a lost connection, so the upload is tried again, by this page or the next. */
export function notWhileLeaving(name: string): AgentError {
  const message = `"${name}" can't be uploaded while the page is navigating.`;
  return new AgentError({ type: "network_error", code: "unreachable", message });
}

export function tooMany(name: string, most: number): AgentError {
  const message = `"${name}" is one too many: a message can have ${most} files.`;
  return invalidRequest("too_many_files", message);
}

export function lost(name: string): AgentError {
  return invalidRequest("file_lost", `"${name}" was lost when the page went away.`);
}

export function neverArrives(name: string): AgentError {
  const message = `The upload of "${name}" keeps failing, though the server answers. A proxy may limit the size of a request.`;
  return invalidRequest("file_not_saved", message);
}

export function calledOff(name: string): AgentError {
  return invalidRequest("file_not_saved", `The turn ended before "${name}" was uploaded.`);
}

/** A refusal by the server or a proxy, with the file's name in it. */
export function naming(name: string, error: AgentError): AgentError {
  const { type, statusCode, retryAfter } = error;
  const code = statusCode === 413 ? "file_too_large" : error.code;
  const message = error.message.includes(name) ? error.message : `"${name}": ${error.message}`;
  return new AgentError({ type, code, message, statusCode, retryAfter, cause: error });
}
