import type { Host } from "../bridge.js";
import type { Watch } from "./rejections.js";

type SetTimer = (callback: unknown, ms?: unknown, ...args: unknown[]) => number;

interface GuestTimers {
  setTimeout: SetTimer;
  setInterval: SetTimer;
  clearTimeout(id: number): void;
  clearInterval(id: number): void;
  /** For the worker, when a timer is due. */
  fire(id: number): void;
}

export function createTimers(host: Host, watch: Watch): GuestTimers {
  const callbacks = new Map<number, () => void>();
  let lastId = 0;

  function setter(repeats: boolean): SetTimer {
    return (callback, delay, ...args) => {
      if (typeof callback !== "function") throw new TypeError("A timer needs a function.");
      const id = ++lastId;
      const ms = Math.min(Number(delay), Number.MAX_SAFE_INTEGER);
      callbacks.set(id, () => {
        if (repeats) host.setTimer(id, ms);
        else callbacks.delete(id);
        watch(callback(...args));
      });
      host.setTimer(id, ms);
      return id;
    };
  }

  function clear(id: number): void {
    if (callbacks.delete(id)) host.clearTimer(id);
  }

  return {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    fire: (id) => callbacks.get(id)?.(),
  };
}
