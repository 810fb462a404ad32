/** The whole worker, with QuickJS inside as base64. scripts/build-sandbox.js writes it. */
export const workerSource: string;
