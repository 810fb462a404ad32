/** Safari reads the address only after its user has allowed the download. */
const KEEP_ADDRESS_MS = 60_000;

export function saveToDisk(file: File): void {
  // With its own type, an HTML or SVG file could be opened as a page of the app's origin.
  const url = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  // The link stays out of the document, so that no router sees the click.
  Object.assign(document.createElement("a"), { href: url, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_ADDRESS_MS);
}
