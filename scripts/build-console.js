import { build } from "esbuild";
import { markdownStandIns } from "./markdown-stand-ins.js";

/** Bundles the console's page, apart from all that apps load. Returns the files that went in. */
export async function buildConsole() {
  const { metafile } = await build({
    entryPoints: ["console.ts", "console.css", "icon.svg"].map((file) => `src/console/${file}`),
    plugins: [markdownStandIns],
    loader: { ".svg": "copy" },
    outdir: "dist/console-page",
    chunkNames: "console-[name]-[hash]",
    metafile: true,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  return Object.keys(metafile.inputs);
}
