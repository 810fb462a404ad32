import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Context } from "hono";
import { notFound } from "../base/errors.js";

const TYPES: Record<string, string> = {
  js: "text/javascript; charset=utf-8",
  css: "text/css; charset=utf-8",
  svg: "image/svg+xml",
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
  const [, extension] = /^[\w-]+\.(js|css|svg)$/.exec(name) ?? [];
  if (!extension) throw notFound("route");
  // Not `new URL(…, import.meta.url)`, which a bundler would take for an asset to bundle.
  const path = join(dirname(fileURLToPath(import.meta.url)), "../../../dist/console-page", name);
  const bytes = await readFile(path).catch(() => Promise.reject(notFound("route")));
  return c.body(bytes, 200, { "content-type": TYPES[extension] as string });
}
