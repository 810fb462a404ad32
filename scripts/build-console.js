import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { markdownStandIns } from "./markdown-stand-ins.js";

/** Bundles the console's page, apart from all that apps load. Returns the files that went in. */
export async function buildConsole() {
  const { metafile, outputFiles } = await build({
    entryPoints: ["console.ts", "console.css", "icon.svg"].map((file) => `src/console/${file}`),
    plugins: [markdownStandIns],
    loader: { ".svg": "copy" },
    outdir: "assets",
    write: false,
    chunkNames: "console-[name]-[hash]",
    metafile: true,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  const files = outputFiles.map(({ path, text }) => [basename(path), text]);
  const module = `export const PAGE_FILES = new Map(${JSON.stringify(files)});\n`;
  for (const folder of ["src", "dist"])
    writeFileSync(`${folder}/server/console/page-files.js`, module);
  return Object.keys(metafile.inputs);
}
