// esbuild doesn't know that a module which is loaded on use comes after the code that loads it. It
// cuts what they share into a small file for each combination of users, and small files compress
// badly. An empty import of the earlier module tells it, here and in an app's own build.
import { readFile } from "node:fs/promises";
import { posix, relative, sep } from "node:path";

/** For each module in `src/` that is loaded on use: the module that it needs, or that is there by then. */
const LOADED_AFTER = {
  // The client doesn't use these, but several others do, so each would get a file to itself.
  "client/agent-client": ["protocol/effect", "client/page/stored"],
  "client/parts/runtime": "client/agent-client",
  "client/parts/other-tabs": "client/parts/runtime",
  "client/parts/navigation": "client/parts/runtime",
  "client/parts/files": "client/parts/runtime",
  "client/parts/history": "client/parts/runtime",
  "client/page/catalog-change": "client/parts/runtime",
  "client/undo/undo-store": "client/parts/runtime",
  "client/parts/validation": "client/parts/runtime",
  "client/parts/undo": "client/parts/validation",
  "client/parts/asking": "client/parts/validation",
  "client/parts/direct-calls": "client/parts/asking",
  "client/parts/scripts": "client/parts/asking",
  "page-control/forms/register-forms": "client/agent-client",
  "page-control/register-page-control": "client/agent-client",
  "page-control/read/read-page": "page-control/register-page-control",
  "page-control/act/act-on-page": "page-control/register-page-control",
  "page-control/pointer/point-at": "page-control/register-page-control",
  "openapi/add-open-api": "client/parts/runtime",
  "openapi/upgrade-swagger": "client/agent-client",
  "element/update-sources": "element/define",
  "element/page/interaction": "element/define",
  "element/files/file-parts": "element/define",
  "element/conversation/conversation-parts": "element/define",
  "element/history/history-list": "element/define",
  "element/actions/message-forms": "element/conversation/conversation-parts",
  "element/markdown/autolinks": "element/conversation/conversation-parts",
  "element/markdown/cjk-emphasis": "element/conversation/conversation-parts",
  "element/asking/index": "element/conversation/conversation-parts",
  "element/conversation/sources": "element/conversation/conversation-parts",
  "element/conversation/undo-bar": "element/conversation/conversation-parts",
};

/** An esbuild plugin. `more` is what holds in only one build. */
export function loadedAfter(more = {}) {
  const order = { ...LOADED_AFTER, ...more };
  return {
    name: "loaded-after",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const name = relative("src", path).replaceAll(sep, "/").replace(/\.ts$/, "");
        if (!Object.hasOwn(order, name)) return undefined;
        const imports = [order[name]]
          .flat()
          .map(
            (earlier) => `export {} from "./${posix.relative(posix.dirname(name), earlier)}.js";`,
          );
        const source = await readFile(path, "utf8");
        return { contents: [source, ...imports].join("\n"), loader: "ts" };
      });
    },
  };
}
