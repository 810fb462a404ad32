import { readdir, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";

const PAGE = /\.(md|markdown|mdx|html?|xhtml)$/i;
/** Someone who puts one of these in the folder expects it to be read. Images and styles pass in silence. */
const OTHER_DOCUMENT = /\.(pdf|docx?|odt|rtf|txt|rst|adoc)$/i;
/** Hidden files, and what else a site has that isn't for its readers. */
const NOT_HELP = /^(\..*|node_modules|_drafts)$/;

const MOST_PAGES = 20_000;
const MOST_FILE_BYTES = 5_000_000;

export interface PageFile {
  /** Within the folder, with forward slashes. */
  name: string;
  realPath: string;
  /** Changes when the file does. */
  stamp: string;
}

/** A file that is left out, and why. */
export interface FileProblem {
  file: string;
  reason: string;
}

export interface Listing {
  files: PageFile[];
  problems: FileProblem[];
}

/** The pages in a folder and below it, in order of name. Rejects if the folder itself can't be read. */
export async function listFiles(folder: string): Promise<Listing> {
  const root = await realpath(folder);
  const files: PageFile[] = [];
  const problems: FileProblem[] = [];

  /** `above` holds the real paths of the folders on the way here, since a link may lead back to one. */
  async function visitFolder(path: string, prefix: string, above: string[]): Promise<void> {
    for (const entry of (await readdir(path)).sort()) {
      const name = prefix + entry;
      // Deeper down, a page of this name may explain the error.
      const isNotFoundPage = name === "404.html";
      if (NOT_HELP.test(entry) || isNotFoundPage) continue;
      await visit(join(path, entry), name, [...above, path]).catch((error) => {
        problems.push({ file: name, reason: error.message });
      });
      if (files.length > MOST_PAGES) return;
    }
  }

  async function visit(path: string, name: string, above: string[]): Promise<void> {
    const realPath = await realpath(path);
    if (above.includes(realPath)) return;
    if (!realPath.startsWith(join(root, sep)))
      throw new Error("It is a link to something outside the folder. Copy that in instead.");
    const stats = await stat(realPath);
    if (stats.isDirectory()) return visitFolder(realPath, `${name}/`, above);
    if (OTHER_DOCUMENT.test(name)) throw new Error("Only Markdown and HTML are read. Convert it.");
    if (!PAGE.test(name) || !stats.isFile()) return;
    if (stats.size > MOST_FILE_BYTES)
      throw new Error(`It has ${stats.size} bytes, and the limit is ${MOST_FILE_BYTES}. Split it.`);
    files.push({ name, realPath, stamp: `${name} ${stats.size} ${stats.ctimeMs}` });
  }

  await visitFolder(root, "", []);
  if (files.length > MOST_PAGES) throw new Error(`It has more than ${MOST_PAGES} pages.`);
  return { files, problems };
}
