import type { AgentClient } from "../../client/agent-client.js";
import { reportLanding } from "../landing/landing.js";
import { watchPasswordFields } from "../read/secrets.js";
import { FormFinder } from "./find-forms.js";
import { FormOffers } from "./form-offers.js";

/**
 * Makes each `<form toolname>` in the document a function, for as long as it is there. Returns a
 * function that removes them all. It does nothing on a server.
 */
export function registerForms(client: AgentClient): () => void {
  if (!globalThis.document) return () => {};
  const offers = new FormOffers(client, () => finder.look());
  const finder: FormFinder = new FormFinder((forms) => offers.update(forms));
  const stopWatchingPasswords = watchPasswordFields();
  const stopReporting = reportLanding(client);
  const removeContext = client.setContext("forms", {
    description: "this page, and what its forms hold now",
    data() {
      // A request reads the context before the functions, so it gets those as they are now too.
      finder.look();
      return { path: location.pathname, title: document.title, forms: offers.describe() };
    },
  });
  finder.look();
  return () => {
    finder.stop();
    offers.update([]);
    removeContext();
    stopReporting();
    stopWatchingPasswords();
  };
}
