/** Defines the tags that show files. After a failure, the next drawing tries again. */
export function loadFileParts(): void {
  import("./file-parts.js").catch(console.error);
}
