import { ref, watch } from "vue";

/**
 * A ref that is kept in localStorage. A turn goes on after a reload, and the conversation is the
 * same in every tab, so whatever the agent sets must last as long and reach as far.
 */
export function storedRef(key, initial) {
  const read = () => JSON.parse(localStorage.getItem(key)) ?? initial;
  const stored = ref(read());
  watch(stored, (value) => localStorage.setItem(key, JSON.stringify(value)), { flush: "sync" });
  addEventListener("storage", (event) => {
    if (event.key === key) stored.value = read();
  });
  return stored;
}
