import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Handler } from "hono";
import { notFound } from "../base/errors.js";
import { sha256 } from "../base/hash.js";

/** `/pagehand.js`, `/pagehand-zod.js`, the worker, and the chunks that they load. */
export const MODULE_NAME = "pagehand(?:-[\\w-]+)?\\.js";

interface Module {
  plain: Buffer<ArrayBuffer>;
  gzipped: Buffer<ArrayBuffer>;
  etag: string;
}

async function load(name: string): Promise<Module> {
  // Not `new URL(…, import.meta.url)`, which a bundler would take for an asset to bundle.
  const plain = await readFile(
    join(dirname(fileURLToPath(import.meta.url)), "../../../dist/browser", name),
  );
  return {
    plain,
    gzipped: await promisify(gzip)(plain),
    etag: `W/"${sha256(plain.toString()).slice(0, 20)}"`,
  };
}

/** Serves the built client to pages that have no build step. It is public code, so any origin may load it. */
export function serveBrowserModules(): Handler {
  const modules = new Map<string, Module>();
  return async (c) => {
    const name = c.req.path.slice(1);
    const module = modules.get(name) ?? (await load(name).catch(() => undefined));
    if (!module) throw notFound("route");
    modules.set(name, module);

    const isChunk = /-[A-Z\d]{8}\.js$/.test(name);
    const headers = {
      "content-type": "text/javascript; charset=utf-8",
      "cache-control": isChunk ? "public, max-age=31536000, immutable" : "no-cache",
      "access-control-allow-origin": "*",
      vary: "accept-encoding",
      etag: module.etag,
    };
    if (c.req.header("if-none-match") === module.etag) return c.body(null, 304, headers);
    if (!c.req.header("accept-encoding")?.includes("gzip"))
      return c.body(module.plain, 200, headers);
    return c.body(module.gzipped, 200, { ...headers, "content-encoding": "gzip" });
  };
}
