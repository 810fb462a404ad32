const WIDTH = 24;

/** Tells whoever started the server about the setup of the model. Standard output is left to the log. */
export function announce(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Passes `chunks` on. Draws a bar on a terminal, and elsewhere writes a line for each tenth. */
export async function* withProgress(
  label: string,
  total: number,
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const { isTTY } = process.stderr;
  const step = isTTY ? 1 : 10;
  let done = 0;
  let shown = -1;
  try {
    for await (const chunk of chunks) {
      done += chunk.length;
      const percent = Math.floor((Math.min(done / total, 1) * 100) / step) * step;
      if (percent > shown) {
        shown = percent;
        const bar = "#".repeat((percent / 100) * WIDTH).padEnd(WIDTH, "-");
        const line = `${label} [${bar}] ${percent}% of ${Math.ceil(total / 1e6)} MB`;
        process.stderr.write(isTTY ? `\r${line}` : `${line}\n`);
      }
      yield chunk;
    }
  } finally {
    if (isTTY) process.stderr.write("\n");
  }
}
