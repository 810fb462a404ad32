import { expect, test } from "vitest";
import { inSteps, setUpFormPages, shown } from "./form-page.js";

const open = setUpFormPages();
const namesOf = async (functions) => (await functions()).map(({ name }) => name);

test("a form's schema comes from its controls, labels and constraints", async () => {
  const { functions } = await open(`
    <form id="order" toolname="Place an order" tooldescription="Orders a pizza." toolautosubmit>
      <label>Email: <input name="user[email]" type="email" required aria-describedby="why"></label>
      <small id="why">For the receipt.</small>
      <input name="user_email" aria-label="Another">
      <input name="zip" pattern="\\d{4}|none" maxlength="4" toolparamdescription="Postcode">
      <input name="count" type="number" min="1" max="9" value="1" required>
      <input name="tip" type="number" step="0.5" value="2">
      <input name="day" type="date" min="2030-01-01">
      <select name="size" required><option value="">Choose<option value="1">Small<option value="2" disabled>Huge</select>
      <select name="sauces[]" multiple><option>chili<option>garlic</select>
      <fieldset><legend>Crust</legend>
        <label><input type="radio" name="crust" value="a"> Thin</label>
        <label><input type="radio" name="crust" value="b"> Thick</label>
      </fieldset>
      <input type="hidden" name="user[news]" value="0"><input type="checkbox" name="user[news]" value="1">
      <input type="checkbox" name="extras" value="egg"><input type="checkbox" name="extras" value="ham">
      <label>Délivery note <textarea></textarea></label>
      <input name="off" disabled><input name="fixed" readonly><input name="trap" style="display:none">
      <input type="submit" name="commit">
    </form>
    <input form="order" name="coupon">`);
  const [fn] = await functions();
  expect(fn).toMatchObject({ name: "Place_an_order", description: /^Orders a pizza\./ });
  expect(fn.requiresApproval).toBeUndefined();
  expect(fn.parameters).toEqual({
    type: "object",
    additionalProperties: false,
    required: ["user_email_2", "size"],
    properties: {
      user_email_2: { type: "string", format: "email", description: "Email. For the receipt" },
      user_email: { type: "string", description: "Another" },
      zip: { type: "string", pattern: "^(?:\\d{4}|none)$", maxLength: 4, description: "Postcode" },
      count: { type: "integer", minimum: 1, maximum: 9 },
      tip: {
        type: "number",
        nullable: true,
        description: "In steps of 0.5 from 2. null empties it",
      },
      day: { type: "string", format: "date", description: "As YYYY-MM-DD, from 2030-01-01" },
      size: { type: "string", enum: ["1"], description: '"1" is Small' },
      sauces: {
        type: "array",
        uniqueItems: true,
        items: { type: "string", enum: ["chili", "garlic"] },
      },
      crust: { type: "string", enum: ["a", "b"], description: '"a" is Thin; "b" is Thick' },
      user_news: { type: "boolean" },
      extras: { type: "array", uniqueItems: true, items: { type: "string", enum: ["egg", "ham"] } },
      Delivery_note: { type: "string", description: "Délivery note" },
      coupon: { type: "string" },
    },
  });
});

test("a field in a table is described by its column, and no label only repeats a name", async () => {
  const { functions } = await open(`<form toolname="order" tooldescription="Orders tea">
    <label>Note: <input name="note"></label>
    <table><thead><tr><th>Item<th>Boxes<tbody><tr><td><input name="a"><td><input name="b"></table></form>`);
  const [{ description, parameters }] = await functions();
  expect(description).toMatch(/^Orders tea\.\n/);
  expect(parameters.properties).toEqual({
    note: { type: "string" },
    a: { type: "string", description: "Item" },
    b: { type: "string", description: "Boxes" },
  });
});

test("functions follow the forms as they come, change and go", async () => {
  const { page, functions, run } = await open(
    `<form toolname="first"><input name="a"></form><div></div>`,
  );
  await page.evaluate(() => {
    const root = document.querySelector("div").attachShadow({ mode: "open" });
    root.innerHTML = `<form toolname="inner"></form>`;
    document.forms[0].insertAdjacentHTML("beforeend", `<input name="b">`);
  });
  await expect.poll(() => namesOf(functions)).toEqual(["first", "inner"]);
  expect(Object.keys((await functions())[0].parameters.properties)).toEqual(["a", "b"]);

  // A form that is replaced by its like keeps its function, which fills in the new one.
  expect((await run("first", { a: "old" })).status).toBe("success");
  const outcome = await page.evaluate(async () => {
    // The second change follows the first too closely to be looked at before the call.
    for (let count = 0; count < 2; count++) {
      document.forms[0].replaceWith(document.forms[0].cloneNode(true));
      await Promise.resolve();
    }
    return client.callFunction("first", { b: "new" });
  });
  expect(outcome.status).toBe("success");
  expect(await page.inputValue("[name=b]")).toBe("new");

  await page.evaluate(() => {
    document.querySelector("div").shadowRoot.firstChild.remove();
    document.forms[0].setAttribute("toolname", "renamed");
  });
  await expect.poll(() => namesOf(functions)).toEqual(["renamed"]);
  await page.evaluate(() => removeForms());
  expect(await functions()).toEqual([]);
});

test("no secret reaches the model, before a submit or after it", async () => {
  const { model, send, received } = await open(
    `<form toolname="pay" action="/paid" toolautosubmit>
      <input name="amount"><input name="who" value="Ada">
      <input type="hidden" name="SECRET1" value="SECRET2">
      <input type="password" name="SECRET3" value="SECRET4">
      <input autocomplete="cc-number" name="SECRET5" value="4242424242424242">
      <input autocomplete="one-time-code" name="SECRET6" value="SECRET7">
      <label>Note <span data-agent="hide">SECRET8</span><textarea name="note">Card 4242 4242 4242 4242</textarea></label>
      <p data-agent="hide"><input name="SECRET9" value="SECRET10"></p>
      <select name="s"><option>a<option data-agent="hide">SECRET11</select>
    </form>
    <div data-agent="hide"><form toolname="SECRET12"></form></div>`,
    {
      replies: inSteps(["pay", { amount: "5" }]),
      routes: {
        "/paid": `<p>Paid with 4242424242424242.</p><p role="status" data-agent="hide">SECRET13</p>
          <p hidden>SECRET14</p><input type="password" value="SECRET15">`,
      },
    },
  );
  await send();
  await expect.poll(() => model.requests.length).toBe(2);
  expect(received).toEqual([expect.stringMatching(/amount=5.*SECRET2.*SECRET4/)]);
  expect(shown(model.requests[0])).toContain("Ada");
  expect(shown(model.requests[1])).toContain("Paid with (card number).");
  expect(shown(model.requests[1])).not.toMatch(/SECRET|4242 ?4242/);
});

test("forms of one name that act on different things aren't offered, and the app's own function wins", async () => {
  const row = (id) =>
    `<form toolname="cancel" tooldescription="Cancels it"><input type="hidden" name="id" value="${id}"></form>`;
  const search = `<form toolname="search" tooldescription="A form"></form>`;
  const { page, functions, warnings, run } = await open(row(1) + row(2) + search + search);
  expect(await namesOf(functions)).toEqual(["search"]);
  expect(warnings.join()).toMatch(/"cancel", so none.*"search", so only the first/);

  await page.evaluate(() => {
    window.removeOwn = client.registerFunction("search", () => "own", { description: "Own" });
    document.forms[2].append(Object.assign(document.createElement("input"), { name: "q" }));
    document.forms[1].remove();
  });
  await expect.poll(() => namesOf(functions)).toContain("cancel");
  expect((await run("search")).result).toBe("own");
  await page.evaluate(() => {
    removeOwn();
    document.body.append("A change");
  });
  await expect.poll(() => namesOf(functions)).toContain("search");
});

test("more forms or choices than a request has room for still work", async () => {
  const forms = Array.from({ length: 32 }, (_, index) => `<form toolname="f${index}"></form>`);
  const options = Array.from({ length: 5000 }, (_, id) => `<option value="${id}">Town ${id}`);
  const { page, functions, run, send, model } = await open(
    `${forms.join("")}<form toolname="fly"><select name="to">${options.join("")}</select></form>`,
  );
  expect((await namesOf(functions)).slice(29)).toEqual([
    "f29",
    "forms.f30",
    "forms.f31",
    "forms.fly",
  ]);
  expect((await run("forms.fly", { to: "n 4321" })).error).toContain('"4321" (Town 4321)');
  expect((await run("forms.fly", { to: "town 4321" })).status).toBe("success");
  expect(await page.inputValue("select")).toBe("4321");
  await send();
  await expect.poll(() => model.requests.length).toBe(1);
});
