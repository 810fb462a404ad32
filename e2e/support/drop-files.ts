import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/**
 * Drags files from the disk onto an element in Chromium, as from a file manager.
 *
 * @param files Their contents, by name.
 * @param whileOver Awaited before they are let go.
 */
export async function dropFiles(locator, files, whileOver = async () => {}) {
  const folder = await mkdtemp(join(tmpdir(), "pagehand-drop-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const name in files) await writeFile(join(folder, name), files[name]);

  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  const paths = Object.keys(files).map((name) => join(folder, name));
  const drag = {
    x: x + width / 2,
    y: y + height / 2,
    data: { items: [], files: paths, dragOperationsMask: 1 },
  };
  const page = locator.page();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.dispatchDragEvent", { type: "dragEnter", ...drag });
  await devtools.send("Input.dispatchDragEvent", { type: "dragOver", ...drag });
  await whileOver();
  await devtools.send("Input.dispatchDragEvent", { type: "drop", ...drag });
}
