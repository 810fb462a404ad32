// The half of the page-reading benchmark that runs in the page.
import { PageController } from "@page-agent/page-controller";
import { readPage } from "../../src/page-control/read/read-page.js";
import { resolveRef } from "../../src/page-control/read/refs.js";

export interface Measure {
  reader: string;
  /** The median time of a reading. */
  ms: number;
  /** The controls on the screen, and how many of them the reading gives a ref or an index. */
  inView: number;
  named: number;
  text: string;
}

/** A reader that takes longer than this is timed only once. */
const SLOW_MS = 10_000;

interface Reader {
  read(): Promise<string>;
  elementsIn(text: string): Element[];
  tidy?(): Promise<void>;
}

const ours: Reader = {
  read: async () => readPage(),
  elementsIn: (text) => [...text.matchAll(/\[ref=(e\d+)\]/g)].map(([, ref]) => resolveRef(ref)),
};

function peer(options: { viewportExpansion?: number }): Reader {
  const controller = new PageController(options);
  return {
    async read() {
      const { header, content, footer } = await controller.getBrowserState();
      return [header, content, footer].join("\n");
    },
    elementsIn: () => [...Reflect.get(controller, "selectorMap").values()].map(({ ref }) => ref),
    tidy: () => controller.cleanUpHighlights(),
  };
}

/** Found by neither reader's rules: native controls that a click on their middle would reach. */
function controlsInView(): Element[] {
  const controls = document.querySelectorAll("a[href], button, input, select, textarea, summary");
  return [...controls].filter((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export async function measure(rounds: number): Promise<Measure[]> {
  // The peer would read our chat as part of the page, and be charged for it.
  document.querySelector("rtc-agent")?.remove();
  const controls = controlsInView();
  const readers = Object.entries({
    readPage: ours,
    "page-controller": peer({}),
    "page-controller, viewport only": peer({ viewportExpansion: 0 }),
  });

  const measures: Measure[] = [];
  for (const [name, reader] of readers) {
    const times: number[] = [];
    let text = "";
    for (let round = 0; round < rounds && (times[0] ?? 0) < SLOW_MS; round++) {
      await nextFrame();
      const start = performance.now();
      text = await reader.read();
      times.push(performance.now() - start);
      await reader.tidy?.();
    }
    const elements = new Set(reader.elementsIn(text));
    measures.push({
      reader: name,
      ms: Number(times.sort((a, b) => a - b)[Math.floor(times.length / 2)].toFixed(1)),
      inView: controls.length,
      named: controls.filter((control) => elements.has(control)).length,
      text,
    });
  }
  return measures;
}
