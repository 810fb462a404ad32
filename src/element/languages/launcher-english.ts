/** The texts that can show before the panel has been fetched. */
export const launcherEnglish = {
  title: "Assistant",
  open: "Open {title}",
  loading: "Loading…",
  loadFailed: "The chat couldn't load. Reload the page to try again.",
};
