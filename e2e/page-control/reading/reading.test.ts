import { expect, test } from "vitest";
import { NAMED, OUTLINES, SECRETS } from "./cases.js";
import { describeReading, outline, refIn } from "./reader.js";

const rowsOf = (count: number) =>
  Array.from({ length: count }, (_, index) => `<tr><td>Order ${index}.<td><button>Refund</button>`);

describeReading((open) => {
  test("a page is read as its tree, with its title and its path", async () => {
    const { show } = await open("/other?token=1#/inbox?code=2");
    expect(await show("")).toBe('Page "/other" at "/other#/inbox"\nNothing shows.');
    for (const [title, [html, expected]] of Object.entries(OUTLINES)) {
      expect.soft(outline(await show(html)), title).toBe(expected);
    }
  });

  test("names are those of dom-accessibility-api, except where that would read a secret", async () => {
    const { tab, show } = await open();
    const referenceName = () => tab.run(() => window.referenceName());
    for (const html of NAMED) {
      expect.soft(await show(html), html).toContain(` "${await referenceName()}" [ref=`);
    }
    const reading = await show(
      `<input id="p" name="pin" value="pw4242"><a id="it" href="/" aria-labelledby="p"></a>`,
    );
    expect(await referenceName()).toBe("pw4242");
    expect(reading).not.toContain("pw4242");
  });

  test("no secret is read, whole, by a ref or by a query", async () => {
    const { tab, read, show } = await open();
    for (const [title, html] of Object.entries(SECRETS)) {
      const whole = await show(`<form>Start ${html}</form>`);
      expect.soft(outline(whole), title).toContain("Start");
      const detail = await read({ ref: refIn(whole, "- form") });
      expect.soft(outline(whole) + outline(detail), title).not.toContain("4242");
      expect.soft(await read({ query: "4242" }), title).toContain("No line matches");
    }

    await tab.run(async () => {
      await window.show('<input aria-label="Key" type="password" value="pw4242">');
      document.querySelector("input").type = "text";
    });
    expect(outline(await read())).toBe('- textbox "Key" [secret] [filled] [ref]');
  });

  test("a modal dialog, a root and a ref each narrow the reading", async () => {
    const { tab, read, show } = await open();
    const whole =
      await show(`<button>Outside</button><dialog aria-label="Sure?"><button>Yes</button></dialog>
      <main>Inside <svg width="99" height="99"><rect width="9" height="9" fill="red"/></svg></main>`);
    expect(await read({ ref: refIn(whole, "[drawing]") })).toMatch(
      /graphics-symbol \[shape=rect\] \[color=rgb\(255,0,0\)\] \[box=\d+,\d+,9,9\] \[ref=/,
    );

    await tab.run(() => document.querySelector("dialog").showModal());
    expect(outline(await read())).toBe('- dialog "Sure?" [modal] [ref]:\n  - button "Yes" [ref]');

    await tab.run(() => {
      document.querySelector("dialog").close();
      window.limitTo(document.querySelector("main"));
    });
    expect(outline(await read())).toBe("- text: Inside\n- img [drawing] [ref]");
    expect(await read({ ref: refIn(whole, "Outside") })).toMatch(/^Error: .*stale/);
  });

  test("a large page starts with what is in view, and can be searched and paged", async () => {
    const { tab, read, show } = await open();
    await show(`<table><tr><th>Order</th></tr>${rowsOf(600).join("")}</table>`);
    await tab.run(() => document.querySelectorAll("tr")[301].scrollIntoView());
    const first = await read();
    expect(first).toContain("Order 300.");
    expect(first).not.toMatch(/Order (?:1|599)\./);
    expect(first).toMatch(/Cut to what is in view.*query.*page: 2/);

    expect(outline(await read({ query: "ORDER 599" }))).toBe(`1 line matches:
- table [ref]:
  - row: Order
  - row [ref]: Order 599.
    - button "Refund" [ref]`);

    const pages = [await read({ page: 2 })];
    const last = Number(/Page 2 of (\d+)/.exec(pages[0])[1]);
    for (let page = 3; page <= last; page++) pages.push(await read({ page }));
    expect(pages.join().match(/Order \d+\./g)).toEqual(
      rowsOf(600)
        .join()
        .match(/Order \d+\./g),
    );
    expect(Math.max(...pages.map((page) => page.length))).toBeLessThan(20_000);
    expect(await read({ page: last + 1 })).toContain(`The last is page ${last}.`);
  });

  test("a ref lasts as long as its element, and never leads to another", async () => {
    const { tab, read, show } = await open();
    const row = (name) =>
      `<tr><td>Paid<td>${name}<td>#${name.length}<td>1<td><button>Drop ${name}</button>`;
    const card = (name) => `<div><b>${name}</b><button>Open ${name}</button></div>`;
    const first =
      await show(`<nav><li><a href="/">Cart (1)</a></li></nav><button id="b">Play</button>
      <table>${["Ada", "Grace"].map(row).join("")}</table><div>${["Lamp", "Mug"].map(card).join("")}</div>
      <p><button>Gone</button></p><form><button>Soon secret</button></form>`);
    await tab.run(() => {
      const [kept, recycled] = document.querySelectorAll("tr");
      document.querySelector("a").textContent = "Cart (2)";
      document.querySelector("#b").textContent = "Pause";
      kept.cells[3].textContent = "2";
      recycled.cells[1].textContent = "Alan";
      recycled.cells[2].textContent = "#4";
      document.querySelector("b").textContent = "Chair";
      document.querySelector("p").innerHTML = "<button>Gone</button>";
      document.querySelector("form").dataset.agent = "hide";
    });

    // Reading the page again must neither change a good ref nor revive a stale one.
    for (const _ of ["before", "after"]) {
      for (const name of ["Cart", "Play", "Drop Ada", "Open Mug"]) {
        expect(await read({ ref: refIn(first, name) }), name).toContain(
          `[ref=${refIn(first, name)}]`,
        );
      }
      for (const name of ["Drop Grace", "Open Lamp", "Gone", "Soon secret"]) {
        expect(await read({ ref: refIn(first, name) }), name).toMatch(/^Error: .*is stale/);
      }
      await read();
    }
    expect(await read({ ref: "#b" })).toContain("is not a ref");
  });

  test("a ref of one page means nothing on the next, or after going back", async () => {
    const { tab, read, show } = await open();
    const first = refIn(await show("<button>First</button>"), "First");
    await tab.go("/other");
    const second = refIn(await show("<button>Second</button>"), "Second");
    expect(await read({ ref: first })).toMatch(/^Error: .*is stale/);
    await tab.back();
    await show("<button>Third</button><button>Fourth</button>");
    expect(await read({ ref: second })).toMatch(/^Error: .*is stale/);
  });
});
