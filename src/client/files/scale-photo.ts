import { IMAGE_TYPES } from "../../protocol/files.js";

/** Within these, every vendor takes an image, and none sees more detail in a larger one. */
const LONGEST_SIDE = 2_000;
const MOST_BYTES = 3_500_000;

/** Decoding a larger file could cost a phone the page. */
const LARGEST_SOURCE_BYTES = 100 * 1024 * 1024;

const JPEG_QUALITY = 0.85;

/** Each further try is this much smaller, until the image fits. */
const SHRINK = 0.7;
const TRIES = 4;

/**
 * A large photo scaled down, upright and with its transparency. Any other file comes back as it
 * is: an animation, a drawing in SVG, what the browser can't decode, and all files in Node.
 */
export async function scalePhoto(file: File, fileBytes: number): Promise<File> {
  const isRaster = file.type.startsWith("image/") && !file.type.includes("svg");
  if (!isRaster || file.size > LARGEST_SOURCE_BYTES || !("OffscreenCanvas" in globalThis))
    return file;
  if (await isAnimated(file)) return file;
  // This turns it as its EXIF data says, which the copy won't have.
  const image = await createImageBitmap(file).catch(() => undefined);
  if (!image) return file;

  try {
    const mostBytes = Math.min(MOST_BYTES, fileBytes);
    let scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
    // Safari decodes an iPhone's HEIC, which no model takes, so that is converted at any size.
    if (scale === 1 && file.size <= mostBytes && IMAGE_TYPES.includes(file.type)) return file;
    for (let tries = 0; tries < TRIES; tries++, scale *= SHRINK) {
      const copy = await encode(draw(image, scale), file.type, mostBytes);
      if (copy.size <= mostBytes) return rename(copy, file);
    }
    return file;
  } finally {
    image.close();
  }
}

function draw(image: ImageBitmap, scale: number): OffscreenCanvasRenderingContext2D {
  const width = Math.max(1, Math.round(image.width * scale));
  const height = Math.max(1, Math.round(image.height * scale));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  return context;
}

/** PNG keeps transparency, and keeps a screenshot's text sharp if there is room for that. */
async function encode(
  context: OffscreenCanvasRenderingContext2D,
  sourceType: string,
  mostBytes: number,
): Promise<Blob> {
  const { canvas } = context;
  const needsPng = sourceType !== "image/jpeg" && hasTransparency(context);
  if (needsPng || sourceType === "image/png") {
    const png = await canvas.convertToBlob({ type: "image/png" });
    if (needsPng || png.size <= mostBytes) return png;
  }
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
}

function hasTransparency(context: OffscreenCanvasRenderingContext2D): boolean {
  const { data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] !== 255) return true;
  return false;
}

function rename(copy: Blob, { name, type }: File): File {
  const ending = copy.type === "image/png" ? ".png" : ".jpg";
  const newName = copy.type === type ? name : name.replace(/\.\w+$/, "") + ending;
  return new File([copy], newName, { type: copy.type });
}

/** A canvas would keep only the first frame. Any GIF is taken for an animation. */
async function isAnimated(file: File): Promise<boolean> {
  const start = new TextDecoder("latin1").decode(await file.slice(0, 65_536).arrayBuffer());
  if (start.startsWith("GIF8")) return true;
  // In WebP it is a flag of the extended header. In PNG it is a chunk before the pixels.
  if (start.startsWith("WEBPVP8X", 8)) return (start.charCodeAt(20) & 0x02) !== 0;
  return start.startsWith("PNG", 1) && (start.split("IDAT")[0] ?? "").includes("acTL");
}
