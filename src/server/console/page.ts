import { extname } from "node:path";
import type { Context } from "hono";
import { notFound } from "../base/errors.js";

const TYPES: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

/**
 * Its addresses are relative, since the server doesn't know where it is mounted. It is served with
 * and without a final slash: Next.js redirects one to the other, and a redirect back would loop.
 */
export function servePage(c: Context): Response {
  const assets = c.req.path.endsWith("/") ? "assets" : "console/assets";
  return c.html(`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>Pagehand console</title>
    <link rel="icon" href="${assets}/icon.svg">
    <link rel="stylesheet" href="${assets}/console.css">
    <script type="module" src="${assets}/console.js"></script>
  </head>
  <body><pagehand-console></pagehand-console></body>
</html>
`);
}

export async function serveAsset(c: Context): Promise<Response> {
  const name = c.req.param("name") ?? "";
  const { PAGE_FILES } = await import("./page-files.js");
  const [text, type] = [PAGE_FILES.get(name), TYPES[extname(name)]];
  if (text === undefined || !type) throw notFound("route");
  return c.body(text, 200, { "content-type": type });
}
