import { writeFile } from "node:fs/promises";
import { until } from "../until.js";
import type { Driver, TabDriver } from "./driver.js";

/** Runs in the page. Gives the visible elements that match and hold `text`, in shadow roots too. */
function findAll(selector, text) {
  const search = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) => [
      ...(element.matches(selector) ? [element] : []),
      ...(element.shadowRoot ? search(element.shadowRoot) : []),
    ]);
  return search(document).filter(
    (element) =>
      element.getClientRects().length > 0 &&
      `${element.ariaLabel ?? ""} ${element.textContent}`.includes(text),
  );
}

/** Runs in the page. Gives the middle of the first element, unless it is disabled or covered. */
function middleOf([element]) {
  if (element.ariaDisabled === "true") return false;
  element.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
  return element.contains(element.getRootNode().elementFromPoint(...point)) && point;
}

const callOf = (fn, args) => `(${fn})(...${JSON.stringify(args)})`;

/** A tab of any engine. Functions that run in its page take and give JSON, and see no closure. */
export class Tab {
  readonly #browser: Driver;
  readonly #driver: TabDriver;

  private constructor(browser: Driver, driver: TabDriver) {
    this.#browser = browser;
    this.#driver = driver;
  }

  static async open(browser: Driver, url: string): Promise<Tab> {
    const tab = new Tab(browser, await browser.openTab());
    await tab.#untilNextPage(() => tab.#driver.navigate(url));
    return tab;
  }

  /** Runs a function in the page. In WebKit, other tabs' commands wait until its promise settles. */
  run(fn, ...args) {
    return this.#evaluate(callOf(fn, args));
  }

  /** Resolves with what the function gives once that is truthy, in this page or a later one. */
  until(fn, ...args) {
    return until(() => this.run(fn, ...args), 30_000, 50).catch(({ cause }) => {
      throw new Error(`The page never satisfied ${callOf(fn, args)}`, { cause });
    });
  }

  /** Runs a function that navigates, and waits until another page has loaded or been restored. */
  leave(fn, ...args) {
    // In a task of its own, so that the browser answers before the page goes.
    const start = `void setTimeout(() => ${callOf(fn, args)})`;
    return this.#untilNextPage(() => this.#evaluate(start));
  }

  go(path: string) {
    return this.leave((to) => location.assign(to), path);
  }

  reload() {
    return this.leave(() => location.reload());
  }

  back() {
    return this.leave(() => history.back());
  }

  /** As "Duplicate tab" does: the same address, and a copy of `sessionStorage`. Needs `/blank`. */
  async duplicate(): Promise<Tab> {
    const [href, items] = await this.run(() => [location.href, { ...sessionStorage }]);
    const copy = await Tab.open(this.#browser, new URL("/blank", href).href);
    await copy.run((stored) => void Object.assign(sessionStorage, stored), items);
    await copy.leave((to) => location.replace(to), href);
    return copy;
  }

  /** Runs a function of the visible elements that match the selector, in shadow roots too. */
  withElements(selector: string, fn, text = "") {
    return this.#evaluate(`(${fn})(${callOf(findAll, [selector, text])})`);
  }

  texts(selector: string): Promise<string[]> {
    return this.withElements(selector, (found) =>
      found.map(({ textContent }) => textContent.trim()),
    );
  }

  /** Clicks with the mouse, once an element whose text or label holds `text` has come to rest. */
  async click(selector: string, text = "") {
    let last = "";
    const restingPoint = async () => {
      const [before, point] = [last, await this.withElements(selector, middleOf, text)];
      last = String(point);
      return before === last && point;
    };
    const [x, y] = await until(restingPoint, 30_000, 50).catch(({ cause }) => {
      throw new Error(`There is no ${selector} with "${text}" to click.`, { cause });
    });
    await this.#driver.click(x, y);
  }

  /** Types into whatever has the focus, key by key. */
  type(text: string) {
    return this.#driver.press([...text].map((character) => [character]));
  }

  /** Presses keys together, as in `press("Shift", "Enter")`. */
  press(...keys: string[]) {
    return this.#driver.press([keys]);
  }

  async screenshot(path: string) {
    await writeFile(path, await this.#driver.screenshot(), "base64");
  }

  close() {
    return this.#driver.close();
  }

  async #evaluate(expression: string) {
    // tsx wraps named functions in `__name`, those that are sent to the page included.
    const json = await this.#driver.evaluate(
      `(async (__name) => JSON.stringify({ value: await (${expression}) }))((fn) => fn)`,
    );
    return JSON.parse(json).value;
  }

  /** Marks the page, since a reloaded or restored one can't be told from it by its address. */
  async #untilNextPage(navigate: () => Promise<unknown>) {
    const mark = crypto.randomUUID();
    await this.until((it) => Boolean(Object.assign(window, { tabMark: it })), mark);
    await navigate();
    await this.until(
      (it) => window.tabMark !== it && location.host !== "" && document.readyState === "complete",
      mark,
    );
  }
}
