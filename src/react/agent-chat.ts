import {
  type CSSProperties,
  createElement,
  Fragment,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";
import type { ChatOptions } from "../bindings/chat-options.js";
import { loadElement } from "../bindings/load-element.js";
import type { AgentElement } from "../element/agent-element.js";
import { FunctionSources } from "../element/function-sources.js";
import { CardPortals } from "./card-portals.js";
import { useScope } from "./use-scope.js";

export interface AgentChatProps extends ChatOptions {
  onOpenChange?(open: boolean): void;
  id?: string;
  className?: string;
  style?: CSSProperties & Record<`--${string}`, string | number>;
  /** For the element's slots, such as `<p slot="footer">`. */
  children?: ReactNode;
}

/** `<rtc-agent>` with the provider's client. */
export function AgentChat(props: AgentChatProps): ReactElement {
  const { open, onOpenChange, id, className, style, lang, noAttachments, children } = props;
  const { appLabel, theme, scenariosUrl, inline, welcome, suggestions, strings } = props;
  const { client } = useScope();
  const chat = useRef<AgentElement>(null);
  const [isDefined, setDefined] = useState(false);

  // Not left to the element, whose code may come only after a turn has resumed.
  const [sources] = useState(() => new FunctionSources());
  useEffect(() => sources.update(client, props));
  useEffect(() => () => sources.update(undefined), [sources]);

  // As properties, which React 18 would turn into text.
  useEffect(() => {
    const properties = { appLabel, theme, scenariosUrl, inline, welcome, suggestions, strings };
    Object.assign(chat.current as AgentElement, { client, noAttachments, ...properties });
  }, [client, appLabel, theme, scenariosUrl, inline, welcome, suggestions, strings, noAttachments]);

  useEffect(() => {
    if (open !== undefined) (chat.current as AgentElement).open = open;
  }, [open]);

  useEffect(() => {
    const element = chat.current as AgentElement;
    const report = (): void => onOpenChange?.(Boolean(element.open));
    element.addEventListener("openchange", report);
    return () => element.removeEventListener("openchange", report);
  }, [onOpenChange]);

  useEffect(() => {
    loadElement().then(() => setDefined(true));
  }, []);

  // Until the element is defined, its slots' content would show in the page.
  const slotted = isDefined && children;
  return createElement(
    Fragment,
    null,
    createElement("rtc-agent", { ref: chat, id, class: className, style, lang }, slotted),
    createElement(CardPortals, { chat }),
  );
}
