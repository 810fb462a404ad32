import { Part } from "./part.js";

const runtime = new Part(() => import("./parts/runtime.js"));
const validation = new Part(() => import("./parts/validation.js"), runtime);
const asking = new Part(() => import("./parts/asking.js"), validation);

/**
 * All that the client loads on use. Its code finds them in `services.parts`.
 * `scripts/loaded-after.js` tells bundlers what each builds on.
 */
export const PARTS = {
  runtime,
  validation,
  asking,
  directCalls: new Part(() => import("./parts/direct-calls.js"), asking),
  scripts: new Part(() => import("./parts/scripts.js"), asking),
  workerSource: new Part(() => import("../sandbox/worker-source.js")),
  otherTabs: new Part(() => import("./parts/other-tabs.js"), runtime),
  files: new Part(() => import("./parts/files.js"), runtime),
  history: new Part(() => import("./parts/history.js"), runtime),
  undoStore: new Part(() => import("./undo/undo-store.js"), runtime),
  undo: new Part(() => import("./parts/undo.js"), validation),
  navigation: new Part(() => import("./parts/navigation.js"), runtime),
  catalogChange: new Part(() => import("./page/catalog-change.js"), runtime),
  scenarios: new Part(() => import("./page/load-scenarios.js")),
};
