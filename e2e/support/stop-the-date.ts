import { onTestFinished, vi } from "vitest";

/** So that a test of a daily limit never crosses midnight. */
export function stopTheDate() {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  onTestFinished(() => void vi.useRealTimers());
}
