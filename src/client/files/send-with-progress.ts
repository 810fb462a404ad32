import type { SendUpload } from "../http/transport.js";

/** Sends as `fetch` would, through XMLHttpRequest, which alone tells how much of a body has gone. */
export function sendWithProgress(onProgress: (fraction: number) => void): SendUpload {
  return (url, { method = "POST", headers, body, credentials, signal }, heard) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open(method, url);
      request.withCredentials = credentials === "include";
      for (const [name, value] of new Headers(headers)) request.setRequestHeader(name, value);
      request.upload.onprogress = ({ loaded, total }) => {
        heard();
        if (total > 0) onProgress(loaded / total);
      };
      request.onload = () => {
        const init = { status: request.status, headers: responseHeaders(request) };
        resolve(new Response(request.responseText || null, init));
      };
      // After a `load`, this changes nothing.
      request.onloadend = () => reject(new TypeError("The upload didn't get through."));
      signal?.addEventListener("abort", () => request.abort());
      request.send(body as Blob);
    });
}

function responseHeaders(request: XMLHttpRequest): [string, string][] {
  const lines = request.getAllResponseHeaders().matchAll(/^([^:\r\n]+): (.*)$/gm);
  return Array.from(lines, ([, name = "", value = ""]) => [name, value]);
}
