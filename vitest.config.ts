import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = fileURLToPath(new URL("src", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^pagehand$/, replacement: `${source}/index.ts` },
      { find: "pagehand/page", replacement: `${source}/page-control/index.ts` },
      { find: /^pagehand\/(\w+)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: {
    include: ["src/**/*.test.ts", "e2e/**/*.test.ts"],
    exclude: ["e2e/model/**", "e2e/package/**", "**/node_modules/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
    maxWorkers: 2,
  },
});
