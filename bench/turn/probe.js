// Preloaded into each server, so that the benchmark can ask for its CPU time and its memory.
process.on("message", async (question) => {
  for (let round = 0; question === "memory" && round < 3; round++) {
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
  const { user, system } = process.cpuUsage();
  process.send({ cpuMs: (user + system) / 1000, ...process.memoryUsage() });
});
process.on("disconnect", () => process.exit());
