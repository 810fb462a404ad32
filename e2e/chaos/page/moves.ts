// The blows that take the tab to another page.

/** The visit to this page that a move is about to end. */
let leftVisit: string | undefined;

/** Whether the page is showing and no move is under way. Firefox and WebKit take orders during one. */
export const isStaying = () => window.visit && window.visit !== leftVisit;

function leave(go) {
  leftVisit = window.visit;
  go();
}

export const moves = {
  reload: () => leave(() => location.reload()),
  navigate: (to) => leave(() => location.assign(to)),

  /** Returns false if there is nowhere to go. */
  backOrForward() {
    // WebKitGTK has no Navigation API.
    const { canGoBack, canGoForward } = window.navigation ?? {
      canGoBack: location.search !== "?first",
      canGoForward: history.length > 1,
    };
    if (canGoBack) leave(() => history.back());
    else if (canGoForward) leave(() => history.forward());
    return canGoBack || canGoForward;
  },
};
