// The entry of the console's page.

import { ConsoleApp } from "./console-app.js";
import { ConversationsView } from "./conversations/conversations-view.js";
import { FunctionsView } from "./functions/functions-view.js";
import { GapsView } from "./gaps/gaps-view.js";
import { ChartCard } from "./overview/chart-card.js";
import { OverviewView } from "./overview/overview-view.js";
import { CaseDialog } from "./transcript/case-dialog.js";
import { TranscriptView } from "./transcript/transcript-view.js";
import { UserView } from "./user/user-view.js";

customElements.define("console-conversations", ConversationsView);
customElements.define("console-functions", FunctionsView);
customElements.define("console-gaps", GapsView);
customElements.define("console-chart", ChartCard);
customElements.define("console-overview", OverviewView);
customElements.define("console-case", CaseDialog);
customElements.define("console-transcript", TranscriptView);
customElements.define("console-user", UserView);
customElements.define("pagehand-console", ConsoleApp);
