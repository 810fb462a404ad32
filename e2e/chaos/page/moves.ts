// The blows that take the tab to another page.

/** The visit to this page that a move is about to end. */
let leftVisit: string | undefined;

/** Whether the page is showing and no move is under way. Firefox and WebKit take orders during one. */
export const isStaying = () => window.visit && window.visit !== leftVisit;

function leave(go) {
  leftVisit = window.visit;
  go();
}

/**
 * WebKitGTK has no Navigation API. There a tab's history is `about:blank`, the page marked
 * `?first`, and then the rest. During a move, it can't be told where another would lead.
 */
function waysInWebKit() {
  if (!isStaying()) return { canGoBack: false, canGoForward: false };
  return { canGoBack: location.search !== "?first", canGoForward: history.length > 2 };
}

export const moves = {
  reload: () => leave(() => location.reload()),
  navigate: (to) => leave(() => location.assign(to)),

  /** Returns false if there is nowhere to go. */
  backOrForward() {
    const { canGoBack, canGoForward } = window.navigation ?? waysInWebKit();
    if (canGoBack) leave(() => history.back());
    else if (canGoForward) leave(() => history.forward());
    return canGoBack || canGoForward;
  },
};
