// A minifier leaves the text of an `html` template alone, its indentation included.
import { readFile } from "node:fs/promises";

/** An esbuild plugin, for the element's files. List it last: the first plugin that loads a file has it. */
export const dropIndentation = {
  name: "drop-indentation",
  setup(build) {
    build.onLoad({ filter: /src.element.*\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      return { contents: source.replace(/^ +/gm, ""), loader: "ts" };
    });
  },
};
