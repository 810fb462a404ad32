// The limits stay on, so that their counting is measured too, but out of the benchmark's reach.
// The window is wide enough that no history is shortened.
export default {
  contextWindow: 10_000_000,
  limits: { turnsPerMinute: 1_000_000, busyMsPerMinute: 60_000, streamsPerUser: 10_000 },
};
