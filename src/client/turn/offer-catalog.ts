import type { Catalog, CatalogChange } from "../../protocol/catalog.js";
import type { Services } from "../services.js";

/** A catalog of more characters than this is sent as a change to the last one, where there is one. */
const LARGE_CATALOG = 20_000;

/** What a request sends of the page's functions. With neither field, their key has to do. */
interface CatalogOffer {
  catalog?: Catalog;
  change?: CatalogChange;
  /** The server has answered, and so has the catalog from now on. */
  onAccepted(): void;
  /** The server lacks the catalog that it was thought to have. */
  onMissing(): void;
}

/** Sends as little as the server probably needs: the key alone, a change, or the whole catalog. */
export async function offerCatalog(
  { memory, parts }: Services,
  catalog: Catalog,
  key: string,
): Promise<CatalogOffer> {
  const serverHasIt = memory.catalogKeys.includes(key);
  const isLargeUpload = !serverHasIt && JSON.stringify(catalog).length > LARGE_CATALOG;
  // If that code doesn't load, the whole catalog does the job.
  const changes = isLargeUpload ? await parts.catalogChange.load().catch(() => {}) : undefined;
  const upload = changes?.prepareChange(catalog, key, memory);
  const keyReliedOn = serverHasIt ? key : upload?.change?.base;
  const keysBut = (left?: string): string[] => memory.catalogKeys.filter((known) => known !== left);
  return {
    catalog: keyReliedOn ? undefined : catalog,
    change: upload?.change,
    onAccepted() {
      if (!serverHasIt) memory.catalogKeys = [...keysBut(key), key];
      upload?.remember();
    },
    onMissing() {
      memory.catalogKeys = keysBut(keyReliedOn);
    },
  };
}
