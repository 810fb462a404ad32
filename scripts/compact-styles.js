// To a minifier, a `css` template is text that it must leave alone. So the build compacts them.
import { readFile } from "node:fs/promises";

function compact(css) {
  return css
    .replace(/\/\*.*?\*\//gs, "")
    .replace(/\s+/g, " ")
    .replace(/ ?(?<!\$)([{;]) ?| (?=})|([:,]) /g, "$1$2")
    .replaceAll(";}", "}")
    .replace(/="([a-z][\w-]*)"\]/g, "=$1]")
    .replace(/(?<![\w.])0\./g, ".");
}

/** An esbuild plugin, for the element's files of styles. */
export const compactStyles = {
  name: "compact-styles",
  setup(build) {
    build.onLoad({ filter: /element.*styles\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      return { contents: source.replace(/(?<= css`)[^`]*/g, compact), loader: "ts" };
    });
  },
};
