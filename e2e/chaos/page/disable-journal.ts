// Makes the journal forget everything, to show that the run's checks can fail.
import { Journal } from "../../../src/client/calls/journal.js";

export function disableJournal() {
  Object.assign(Journal.prototype, {
    read: async () => ({}),
    claim: async () => true,
    record: async () => {},
  });
}
