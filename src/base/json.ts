export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether arrays and objects nest more than `levels` deep. Looks no deeper than that. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  // For an object with very many keys, `Object.values` takes twice as long.
  const isTooDeep = (key: string): boolean =>
    nestsDeeperThan((value as JsonObject)[key], levels - 1);
  return levels === 0 || Object.keys(value).some(isTooDeep);
}
