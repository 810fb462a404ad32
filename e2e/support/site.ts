import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { listen } from "./listen.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The entries whose folder has another name. */
const FOLDERS = { "pagehand/page": "/page-control" };

/** Lets test pages import `pagehand` and its entries, straight from the source. */
export const pagehandFromSource = {
  name: "pagehand-from-source",
  setup(bundler) {
    bundler.onResolve({ filter: /^pagehand(\/\w+)?$/ }, ({ path }) =>
      bundler.resolve(`./src${FOLDERS[path] ?? path.slice("pagehand".length)}/index.ts`, {
        kind: "import-statement",
        resolveDir: root,
      }),
    );
  },
};

/**
 * Serves a small web app on its own origin.
 *
 * @param pages By path: a module's TypeScript source, or `{ script, html }`.
 * @param options `headers` go on every response. `fallback` is a listener for other paths.
 */
export async function serveSite(pages, { headers = {}, fallback = undefined } = {}) {
  const entries = Object.entries(pages).map(([path, page], index) => ({
    path,
    name: `page-${index}`,
    ...(typeof page === "string" ? { script: page } : page),
  }));
  const inlinePages = {
    name: "inline-pages",
    setup(bundler) {
      bundler.onResolve({ filter: /^page-\d+$/ }, ({ path }) => ({ path, namespace: "page" }));
      bundler.onLoad({ filter: /./, namespace: "page" }, ({ path }) => ({
        contents: entries.find(({ name }) => name === path).script ?? "",
        loader: "tsx",
        resolveDir: root,
      }));
    },
  };
  const { outputFiles } = await build({
    entryPoints: entries.map(({ name }) => ({ in: name, out: name })),
    plugins: [inlinePages, pagehandFromSource],
    outdir: "/assets",
    bundle: true,
    splitting: true,
    write: false,
    format: "esm",
    jsx: "automatic",
  });

  const files = new Map(outputFiles.map(({ path, text }) => [path, ["text/javascript", text]]));
  for (const { path, name, html = "" } of entries) {
    files.set(path, [
      "text/html; charset=utf-8",
      `<!doctype html><html lang="en"><head><title>${path}</title><link rel="icon" href="/favicon.ico">
       <meta name="viewport" content="width=device-width, initial-scale=1"></head>
       <body>${html}<script type="module" src="/assets/${name}.js"></script></body></html>`,
    ]);
  }
  return listen((request, response) => {
    const [type, body] = files.get(new URL(request.url, "http://site").pathname) ?? [];
    if (type) response.writeHead(200, { "content-type": type, ...headers }).end(body);
    else if (request.url === "/favicon.ico") response.writeHead(204).end();
    else if (fallback) fallback(request, response);
    else response.writeHead(404).end();
  });
}
