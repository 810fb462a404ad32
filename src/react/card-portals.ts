import {
  Component,
  createElement,
  type ReactNode,
  type RefObject,
  Suspense,
  useEffect,
  useState,
} from "react";
import { createPortal } from "react-dom";
import type { Card } from "../bindings/cards.js";
import { useScope } from "./use-scope.js";

/** Renders the app's cards into the element, with the context that the chat has. */
export function CardPortals({ chat }: { chat: RefObject<HTMLElement | null> }): ReactNode {
  const { cards } = useScope();
  const [shown, setShown] = useState<Card[]>([]);
  useEffect(() => cards.watch(chat.current as HTMLElement, setShown), [cards, chat]);
  return shown.map((card) =>
    createPortal(createElement(CardBoundary, card), card.container, card.call.invocationId),
  );
}

function CardContent({ draw, call }: Card): ReactNode {
  return draw(call) as ReactNode;
}

/** A model's arguments reach a card unchecked, so one that throws must not take the app down. */
class CardBoundary extends Component<Card, { call?: Card["call"]; failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): object {
    return { failed: true };
  }

  /** A card that failed gets another try when its call changes. */
  static getDerivedStateFromProps({ call }: Card, state: Partial<Card>): object | null {
    return call === state.call ? null : { call, failed: false };
  }

  override render(): ReactNode {
    if (this.state.failed) return null;
    return createElement(Suspense, null, createElement(CardContent, this.props));
  }
}
