import { h } from "./h.js";

export function statusBadge(status) {
  return h("span", { className: `badge ${status}` }, status);
}
