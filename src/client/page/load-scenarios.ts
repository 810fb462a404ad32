import type { Scenario } from "../../protocol/catalog.js";

async function fetchOk(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response;
}

/** Reads a folder's `manifest.json` and the files that it lists. A bad file costs only itself. */
export async function loadScenarios(
  folder: string,
  warn: (message: string) => void,
): Promise<Scenario[]> {
  const manifestUrl = new URL(folder, globalThis.document?.baseURI);
  manifestUrl.pathname = manifestUrl.pathname.replace(/\/?(manifest\.json)?$/, "/manifest.json");
  const skip = (what: unknown, error: unknown): [] => {
    warn(`Can't load ${what}: ${(error as Error).message}`);
    return [];
  };

  async function load({ file, name, description }: Partial<Scenario>): Promise<Scenario[]> {
    if (typeof file !== "string") throw new Error('each scenario needs a "file"');
    const path = file.replaceAll("\\", "/").replace(/^\.?\//, "");
    const response = await fetchOk(new URL(path.replace(/[#?]/g, encodeURIComponent), manifestUrl));
    // A single-page app's server answers a missing file with its index page.
    if (response.headers.get("content-type")?.includes("html")) throw new Error("it is a web page");
    const content = (await response.text()).replace(/\r\n?/g, "\n");
    const text = (value: unknown): string | undefined => (value ? String(value) : undefined);
    return [{ file: path, name: text(name), description: text(description), content }];
  }

  try {
    const { scenarios } = await (await fetchOk(manifestUrl)).json();
    if (!Array.isArray(scenarios)) throw new Error('it needs a "scenarios" list');
    const loaded = scenarios.map((entry) =>
      load(entry ?? {}).catch((error) => skip(`the scenario ${JSON.stringify(entry)}`, error)),
    );
    return (await Promise.all(loaded)).flat();
  } catch (error) {
    return skip(manifestUrl, error);
  }
}
