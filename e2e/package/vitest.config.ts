import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["e2e/package/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 900_000,
    // Each file packs the repository, which rebuilds dist/.
    fileParallelism: false,
  },
});
