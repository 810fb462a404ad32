/** Within this many pixels of the end, the reader counts as being at it. */
const NEAR_END = 24;
const NEAR_TOP = 200;

export interface FollowerHooks {
  onChange(): void;
  onTop(): void;
}

/** Keeps the end of the transcript in view for as long as the reader stays there. */
export class ScrollFollower {
  isFollowing = true;
  readonly #hooks: FollowerHooks;
  #scroller: HTMLElement | undefined;
  #lastTop = 0;
  /** The distance from the end to restore once earlier messages have been added. */
  #place: number | undefined;

  constructor(hooks: FollowerHooks) {
    this.#hooks = hooks;
  }

  /** To be called after each update. */
  watch(scroller: HTMLElement): void {
    if (this.#place !== undefined) this.#scrollTo(scroller.scrollHeight - this.#place);
    this.#place = undefined;
    if (this.#scroller) return;
    this.#scroller = scroller;
    scroller.addEventListener("scroll", () => this.#onScroll(scroller));
    // A fast stream can move the position down by more than a turn of the wheel moves it up.
    const onWheel = ({ deltaY, target }: WheelEvent): void => {
      const isInner = (target as Element).closest(".scroll");
      if (deltaY < 0 && scroller.scrollTop > 0 && !isInner) this.#set(false);
    };
    scroller.addEventListener("wheel", onWheel, { passive: true });
    // Sizes, not updates: an app's card or the composer can grow at any time.
    const observer = new ResizeObserver(() => {
      if (this.isFollowing) this.#scrollTo(scroller.scrollHeight);
      else if (scroller.clientHeight && distanceToEnd(scroller) < 1) this.#set(true);
    });
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild as Element);
  }

  follow(): void {
    this.#set(true);
    this.#scrollTo(this.#scroller?.scrollHeight ?? 0);
  }

  /** The reader opened something to read it, so it must not scroll away. */
  holdStill(): void {
    this.isFollowing = false;
  }

  keepPlace(): void {
    if (this.#scroller) this.#place = this.#scroller.scrollHeight - this.#scroller.scrollTop;
  }

  #onScroll(scroller: HTMLElement): void {
    const moved = scroller.scrollTop - this.#lastTop;
    this.#lastTop = scroller.scrollTop;
    const distance = distanceToEnd(scroller);
    // Content that shrinks moves the position up too, but leaves it at the end.
    if (moved < 0 && distance > 1) this.#set(false);
    else if (moved > 0 && distance < NEAR_END) this.#set(true);
    if (moved < 0 && !this.isFollowing && scroller.scrollTop < NEAR_TOP) this.#hooks.onTop();
  }

  #scrollTo(top: number): void {
    if (!this.#scroller) return;
    this.#scroller.scrollTop = top;
    this.#lastTop = this.#scroller.scrollTop;
  }

  #set(isFollowing: boolean): void {
    if (isFollowing === this.isFollowing) return;
    this.isFollowing = isFollowing;
    this.#hooks.onChange();
  }
}

function distanceToEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): number {
  return scrollHeight - scrollTop - clientHeight;
}
