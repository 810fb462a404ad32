import type { SourceOptions } from "../element/source-options.js";
import type { Strings } from "../element/strings.js";

/** The properties of `<rtc-agent>` that `AgentChat` takes as props. */
export interface ChatOptions extends SourceOptions {
  appLabel?: string;
  theme?: "light" | "dark" | "auto";
  lang?: string;
  scenariosUrl?: string;
  inline?: boolean;
  /** Takes no files by button, paste or drop. */
  noAttachments?: boolean;
  /** Opens or closes the panel when it changes. The user still can too. */
  open?: boolean;
  welcome?: string;
  suggestions?: readonly string[];
  strings?: Partial<Strings>;
}
