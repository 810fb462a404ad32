import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { describeScenes } from "./describe-scenes.js";
import { calls } from "./scene.js";

/** Runs in the page. A photo of 3,000 by 1,500 pixels whose EXIF data says to turn it upright. */
async function sendSidewaysPhoto() {
  const context = new OffscreenCanvas(3000, 1500).getContext("2d");
  context.fillRect(0, 0, 10, 10);
  const jpeg = await context.canvas.convertToBlob({ type: "image/jpeg" });
  const exif = "ffe100224578696600004d4d002a00000008000101120003000000010006000000000000";
  const bytes = Uint8Array.from(exif.match(/../g), (hex) => Number.parseInt(hex, 16));
  const parts = [jpeg.slice(0, 2), bytes, jpeg.slice(2)];
  const attachments = [new File(parts, "photo.jpg", { type: "image/jpeg" })];
  client.sendMessage("Look", { attachments }).catch(() => {});
}

/** Runs in the page. */
async function readBack() {
  const [{ parts: sent }, { parts: answered }] = client.getSnapshot().messages;
  const { width, height } = await createImageBitmap(await client.getAttachment(sent[1].id));
  const report = await client.getAttachment(answered[0].call.files[0].id);
  return { width, height, report: await report.text() };
}

describeScenes((stage) => {
  test("a photo and a returned file each reach the server from the next page", async () => {
    const scene = await stage([calls("report", ["leave", { to: "/b" }])]);
    const { tab, proxy } = scene;
    // The first try at the photo never gets through, so only a later page can upload it.
    const tried = new Set();
    proxy.faultFor = ({ path, isUpload }) => {
      if (!isUpload || tried.has(path)) return undefined;
      tried.add(path);
      return tried.size === 1 ? new Promise(() => {}) : undefined;
    };
    await tab.run(sendSidewaysPhoto);
    await until(() => tried.size === 1);
    await tab.reload();
    await tab.until(() => location.pathname === "/b");

    expect((await scene.answer()).status).toBe("DONE");
    expect(await tab.run(readBack)).toEqual({ width: 1000, height: 2000, report: "a,b" });
    expect(await scene.runs()).toEqual(["report on /a", "leave on /a"]);
    expect(tried.size).toBe(2);
  });
});
