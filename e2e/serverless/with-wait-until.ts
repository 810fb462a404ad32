/** Passes `waitUntil` with every request, as a serverless host would. */
export function withWaitUntil(agent) {
  const pending = [];
  const waitUntil = (work) => pending.push(work);
  return {
    fetch: (request, connection) => agent.fetch(request, { ...connection, waitUntil }),
    /** Resolves when the host would be free to freeze the process. */
    settled: () => Promise.all(pending.splice(0)),
  };
}
