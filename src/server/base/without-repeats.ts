import { LRUCache } from "lru-cache";
import type { Logger } from "./logger.js";

const HOUR = 3_600_000;

/**
 * A logger for conditions that every request runs into, such as a wrong setting. It drops a line
 * that it has already written, with the same fields, in the last hour.
 */
export function withoutRepeats(logger: Logger): Logger {
  const written = new LRUCache<string, true>({ max: 1_000, ttl: HOUR });
  const at = (level: keyof Logger) => (fields: object, message: string) => {
    const line = JSON.stringify([message, fields]);
    if (written.has(line)) return;
    written.set(line, true);
    logger[level](fields, message);
  };
  return { info: at("info"), warn: at("warn"), error: at("error") };
}
