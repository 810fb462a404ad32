import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of each package that one of a bundle's input files belongs to. */
export function licenceNotices(root, inputs) {
  const folders = inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const licences = [...new Set(folders)].sort().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), "utf8");
    const { name, version } = JSON.parse(read("package.json"));
    const licence = readdirSync(join(root, folder)).find((file) => /^licen[sc]e/i.test(file));
    return `${name} ${version}\n\n${read(licence).trim()}`;
  });
  return licences.join("\n\n---\n\n");
}
