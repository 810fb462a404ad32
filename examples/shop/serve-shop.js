import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { createAgentServer } from "pagehand/server";
import { productArt } from "./product-art.js";
import { products } from "./public/data/products.js";

const PUBLIC = fileURLToPath(new URL("public", import.meta.url));
const LAYOUT = readFileSync(new URL("layout.html", import.meta.url), "utf8");

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".md": "text/markdown",
  ".svg": "image/svg+xml",
};

// The import map is the only inline script. Browsers turn CRLF into LF before they hash it.
const importMap = /"importmap">(.*?)<\/script>/s.exec(LAYOUT)[1].replaceAll("\r\n", "\n");
const importMapHash = createHash("sha256").update(importMap).digest("base64");

/** WebAssembly and the blob worker are for the agent's scripts, and blob images for attachments. */
const POLICY = [
  "default-src 'self'",
  `script-src 'self' 'sha256-${importMapHash}' 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** Serves the shop on loopback, with its agent under `/agent`. The rest are `createAgentServer`'s options. */
export async function serveShop({ port = 0, ...options }) {
  const agent = createAgentServer(options);
  const site = siteMap();

  const server = createServer(
    getRequestListener(async (request, connection) => {
      const { pathname } = new URL(request.url);
      if (pathname.startsWith("/agent/")) return agent.fetch(request, connection);

      const { type, read } = site.get(pathname) ?? page("not-found");
      return new Response(await read(), {
        status: site.has(pathname) ? 200 : 404,
        headers: {
          "content-type": `${type}; charset=utf-8`,
          "content-security-policy": POLICY,
          "x-content-type-options": "nosniff",
        },
      });
    }),
  );

  try {
    await agent.ready();
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    await agent.close();
    throw error;
  }

  return {
    agent,
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      server.close();
      await agent.close();
      server.closeAllConnections();
    },
  };
}

/** Every address of the shop. No path from a request ever reaches the file system. */
function siteMap() {
  const site = new Map([
    ["/", page("home")],
    ["/cart", page("cart")],
    ["/orders", page("orders")],
    ["/back-office", page("back-office")],
  ]);
  for (const product of products) {
    site.set(`/products/${product.id}`, page("product"));
    site.set(`/art/${product.id}.svg`, { type: TYPES[".svg"], read: () => productArt(product) });
  }
  for (const file of readdirSync(PUBLIC, { recursive: true })) {
    const type = TYPES[extname(file)];
    const read = () => readFile(join(PUBLIC, file));
    if (type) site.set(`/${file.replaceAll("\\", "/")}`, { type, read });
  }
  return site;
}

function page(name) {
  return { type: TYPES[".html"], read: () => LAYOUT.replace("PAGE", name) };
}
