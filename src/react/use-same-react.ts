import { useContext } from "react";
import { ScopeContext } from "./use-scope.js";

/**
 * A hook of one copy of React fails under another copy's renderer, and a production build then says
 * only that something is null. This says why.
 */
export function useSameReact(): void {
  try {
    useContext(ScopeContext);
  } catch (cause) {
    throw new Error(
      'Pagehand has a different copy of React than the app, as when it is installed as a link to a folder. Install the tarball that "npm pack" makes of that folder, or in Vite set resolve.dedupe to ["react", "react-dom"].',
      { cause },
    );
  }
}
