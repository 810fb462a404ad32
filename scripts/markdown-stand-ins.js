import { resolve } from "node:path";

const STAND_INS = resolve("src/element/markdown/stand-ins.ts");

/** An esbuild plugin. Only markdown-it gets the stand-ins, and any other importer the real package. */
export const markdownStandIns = {
  name: "markdown-stand-ins",
  setup(build) {
    build.onResolve(
      { filter: /^(entities|uc\.micro|punycode\.js|mdurl|linkify-it)$/ },
      ({ importer }) =>
        /node_modules.markdown-it/.test(importer) ? { path: STAND_INS } : undefined,
    );
  },
};
