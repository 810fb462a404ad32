import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { gate } from "../element/chat.js";
import { inSteps, setUpFormPages, shown } from "./form-page.js";

const open = setUpFormPages({
  turbo: `import "@hotwired/turbo";`,
  htmx: `import "htmx.org";`,
  react: `import { useState } from "react";
    import { createRoot } from "react-dom/client";
    function Form() {
      const [state, setState] = useState({ name: "", count: "1", size: "s", gift: false });
      const bind = (key, mend = (text) => text) => ({
        name: key,
        value: state[key],
        onChange: ({ target }) => setState({ ...state, [key]: mend(target.value) }),
      });
      const submit = (event) => {
        event.preventDefault();
        event.nativeEvent.respondWith(state);
      };
      return <form toolname="order" toolautosubmit="" onSubmit={submit}>
        <input {...bind("name")} />
        <input type="number" {...bind("count", (text) => String(Math.min(5, text)))} />
        <select {...bind("size")}><option>s</option><option>l</option></select>
        <input type="checkbox" name="gift" checked={state.gift} onChange={() => setState({ ...state, gift: !state.gift })} />
        <button disabled={!state.name}>Order</button>
      </form>;
    }
    createRoot(document.querySelector("main")).render(<Form />);`,
  vue: `import { createApp } from "vue/dist/vue.esm-bundler.js";
    createApp({
      data: () => ({ name: "", count: 1, size: "s", gift: false }),
      methods: { submit(event) { event.respondWith({ ...this.$data, count: String(this.count) }); } },
      template: \`<form toolname="order" toolautosubmit @submit.prevent="submit">
        <input name="name" v-model.lazy="name"><input name="count" type="number" v-model="count">
        <select name="size" v-model="size"><option>s</option><option>l</option></select>
        <input type="checkbox" name="gift" v-model="gift"><button :disabled="!name">Order</button>
      </form>\`,
    }).mount("main");`,
});

const CHAT = `<rtc-agent server-url="SERVER" forms open></rtc-agent>`;
const seeOther = (location) => ({ status: 303, headers: { location } });
const untilRequests = (model, count) => expect.poll(() => model.requests.length).toBe(count);

test("a submit that loads a page happens once, and the model learns what that page says", async () => {
  const { model, send, received } = await open(
    `<form toolname="save" method="post" action="/save" toolautosubmit>
      <input name="action"><input name="submit"><input name="elements"><input name="user[email]">
      <input type="hidden" name="news" value="0"><input type="checkbox" name="news" value="1">
      <input type="radio" name="r" value="a" checked><input type="radio" name="r" value="b">
      <select name="s[]" multiple><option selected>x<option>y<option>z</select>
      <button name="do" value="save">Save</button><button name="do" value="delete">Delete</button>
    </form>`,
    {
      replies: inSteps([
        "save",
        {
          action: "1",
          submit: "2",
          elements: "3",
          user_email: "é",
          news: true,
          r: "b",
          s: ["y", "z"],
          button: "Save",
        },
      ]),
      routes: {
        "/save": seeOther("/saved"),
        "/saved": `<nav>Menu</nav><p role="status">Saved.</p><main><h1>Ticket 7</h1>
          <table><tr><th>State<td>Open</table></main><form toolname="close"></form>
          <script type="application/ld+json">{"ticket":7}</script>`,
      },
    },
  );
  await send();
  await untilRequests(model, 2);
  expect(received.map(decodeURIComponent)).toEqual([
    "POST /save action=1&submit=2&elements=3&user[email]=é&news=0&news=1&r=b&s[]=y&s[]=z&do=save",
    "GET /saved",
  ]);
  const [result] = model.requests[1].results;
  expect(result).toMatchObject({ status: "success", result: { formState: "submitted" } });
  const told = Object.values(result).join();
  expect(told).toContain(
    '{"path":"/saved","title":"Title of /saved","messages":["Saved."],"text":"Ticket 7\\nState | Open","data":{"ticket":7}}',
  );
  expect(told).toContain("close(");
});

test("a slow server's refusal reaches the model from the next page", async () => {
  const [arrived, released] = [gate(), gate()];
  const form = (more = "") =>
    `<form toolname="join" method="post" action="/join" toolautosubmit>
      <label>Name <input name="name" ${more}></label></form>`;
  const { model, send, received, page } = await open(form(), {
    replies: inSteps(["join", { name: "ada" }]),
    // The client's own patience with a page that is leaving, five seconds, is over at once.
    before: (page) =>
      page.addInitScript(() => {
        const { setTimeout: later } = window;
        window.setTimeout = (work, ms) => later(work, ms === 5_000 ? 100 : ms);
      }),
    routes: {
      "/join": async () => {
        arrived.open();
        await released.opened;
        const body = `${form('aria-invalid="true" aria-describedby="e"')}<p id="e">Is taken</p>`;
        return { status: 422, body };
      },
    },
  });
  await send();
  await arrived.opened;
  await new Promise((resolve) => setTimeout(resolve, 500));
  released.open();
  await untilRequests(model, 2);
  expect(received).toEqual(["POST /join name=ada"]);
  expect(shown(model.requests[1])).toMatch(/Name: Is taken.*httpStatus\W+422/);

  // A later page has nothing to do with the submit.
  await page.waitForFunction(() => client.getSnapshot().messages.at(-1).status === "DONE");
  await page.goto(new URL("/", page.url()).href);
  await send();
  await untilRequests(model, 3);
  expect(model.requests[2].messages.at(-1).context).toContain("no longer in the page's context");
});

test("without toolautosubmit the person submits, and both they and the model are told so", async () => {
  const { page, model, received, send } = await open(
    `<form toolname="write" method="post" action="/sent"><input name="text"><input name="to" required>
      <button>Send it</button></form>${CHAT}`,
    {
      use: ["element"],
      replies: ({ step }) =>
        model.requests.length === 1 && step === 0
          ? call("write", { text: "Hi", to: "Bo" })
          : "Finished.",
      routes: { "/sent": `<main>Thank you</main>${CHAT}` },
    },
  );
  await send();
  await page.getByText("Finished.").first().waitFor();
  expect(model.requests[1].results[0].result).toMatchObject({
    submitted: false,
    note: expect.stringContaining('press "Send it"'),
  });
  expect(await page.locator("[part=call] .state").textContent()).toBe("Filled in for you");
  expect(received).toEqual([]);

  await page.locator("[data-tool-form-active] [data-tool-submit-active]").click();
  await page.getByText("Filled in for you").and(page.locator(":has-text('Thank you') *")).waitFor();
  await send();
  await untilRequests(model, 3);
  expect(received).toEqual(["POST /sent text=Hi&to=Bo"]);
  expect(model.requests[2].messages.at(-1).context).toContain("Thank you");
});

test("the browser's validation comes back as an error that had no effect", async () => {
  const { page, run, received } = await open(`
    <form toolname="book" action="/book" toolautosubmit>
      <input name="day" type="date" min="2030-01-01"><input name="code"><button>Book</button></form>
    <form toolname="locked" action="/book" toolautosubmit><button disabled>Save</button><button>Delete</button></form>`);
  await page.evaluate(() => document.forms[0].code.setCustomValidity("Unknown code."));
  const outcome = await run("book", { day: "2029-01-01" });
  expect(outcome).toEqual({
    status: "error",
    code: "handler_error",
    error: expect.stringMatching(/wasn't submitted\. day: .*2030.* code: Unknown code\./),
  });
  expect((await run("locked", { button: "Save" })).error).toContain("button is disabled");
  expect(received).toEqual([]);
});

test("what only the person can do is left to them, and a reset calls it off", async () => {
  const { page, run, received, send, model } = await open(`
    <form toolname="signIn" action="/in" toolautosubmit>
      <input name="user"><label>Password <input type="password" required></label><button>Go</button></form>
    <form toolname="print" action="/print" target="_blank" toolautosubmit></form>`);
  await page.evaluate(() => {
    window.events = [];
    for (const type of ["toolactivated", "toolcancel"])
      addEventListener(type, ({ toolName }) => events.push(`${type} ${toolName}`));
  });
  expect((await run("signIn", { user: "ada" })).result).toMatchObject({
    formState: "filled_in",
    leftForUser: ["Password"],
  });
  await page.evaluate(() => document.forms[0].reset());
  expect(await page.evaluate(() => events)).toEqual(["toolactivated signIn", "toolcancel signIn"]);
  expect(await page.locator("[data-tool-form-active]").count()).toBe(0);
  expect((await run("print")).result.submitted).toBe(false);
  await send();
  await untilRequests(model, 1);
  expect(shown(model.requests[0])).toContain("reset without being submitted");
  expect(received).toEqual([]);
});

test("data-agent=confirm and another origin ask first, and the approval is for what the form acted on", async () => {
  const { page, run, functions, received } = await open(`
    <form toolname="away" action="http://localhost:1/" toolautosubmit></form>
    <form toolname="cancel" action="/cancel" method="post" toolautosubmit>
      <input type="hidden" name="order" value="1"><input name="why"><button data-agent="confirm">Cancel</button></form>`);
  expect((await functions()).map((fn) => fn.requiresApproval)).toEqual([true, true]);
  const approveFor = async (order) => {
    await page.waitForFunction(() => client.getSnapshot().approvals.length > 0);
    expect(await page.inputValue("[name=why]")).toBe("");
    await page.evaluate((id) => {
      document.forms[1].order.value = id;
      client.approveFunction(client.getSnapshot().approvals[0].invocationId);
    }, order);
  };
  const [refused] = await Promise.all([run("cancel", { why: "late" }), approveFor("2")]);
  expect(refused.error).toContain("has changed");
  await page.evaluate(() => void client.callFunction("cancel", { why: "late" }));
  await approveFor("2");
  await expect.poll(() => received).toEqual(["POST /cancel order=2&why=late"]);
});

test.each(["react", "vue"])(
  "controlled %s inputs take the values, and respondWith gives the result",
  async (use) => {
    const { run, functions } = await open("<main></main>", { use: ["client", use] });
    await expect.poll(functions).toHaveLength(1);
    const values = { name: "Ada", count: 3, size: "l", gift: true };
    expect(await run("order", values)).toEqual({
      status: "success",
      result: { ...values, count: "3" },
    });
    if (use === "react")
      expect((await run("order", { name: "Ada", count: 9 })).error).toContain("the field holds 5");
  },
);

test("an attachment goes into a file control that accepts it", async () => {
  const { page, model, received } = await open(
    `<form toolname="upload" method="post" enctype="multipart/form-data" action="/up" toolautosubmit>
      <input type="file" name="photo" accept="image/*"><input type="file" name="notes" accept=".txt" hidden></form>`,
    {
      routes: { "/up": "Stored" },
      replies: async ({ step }) => {
        if (step === 2) return "Finished.";
        const id = await page.evaluate(
          () => client.getSnapshot().messages[0].parts.find((part) => part.id).id,
        );
        return call("upload", step === 0 ? { photo: id } : { notes: id });
      },
    },
  );
  await page.evaluate(() => {
    const attachments = [new File(["Some notes"], "n.txt", { type: "text/plain" })];
    void client.sendMessage("Go", { attachments });
  });
  await untilRequests(model, 3);
  expect(model.requests[1].results[0].error).toContain("takes only image/*");
  expect(received).toEqual([expect.stringMatching(/name="notes"; filename="n.txt".*Some notes/s)]);
});

test.each([
  [
    "a change",
    `<select name="v" onchange="this.form.submit()"><option>1<option>2</select><button>Go</button>`,
  ],
  [
    "a change, with an event",
    `<select name="v" onchange="this.form.requestSubmit()"><option>1<option>2</select>`,
  ],
  [
    "its button's script",
    `<input name="v"><button onclick="event.preventDefault(); this.form.submit()">Go</button>`,
  ],
])("a form that is submitted by %s is submitted once", async (_, controls) => {
  const { model, send, received } = await open(
    `<form toolname="go" method="post" action="/go" toolautosubmit>${controls}</form>`,
    { replies: inSteps(["go", { v: "2" }]), routes: { "/go": "Arrived" } },
  );
  await send();
  await untilRequests(model, 2);
  expect(model.requests[1].results[0].result.submitted).toBe(true);
  expect(shown(model.requests[1])).toContain("Arrived");
  expect(received).toEqual(["POST /go v=2"]);
});

test.each([
  ["turbo", `method="post" action="/add"`, seeOther("/added")],
  ["htmx", `hx-post="/add" hx-target="main"`, `Added milk<form toolname="undo"></form>`],
])("a submit that %s takes over is waited for", async (use, attributes, reply) => {
  const { model, send, received } = await open(
    `<main><form toolname="add" ${attributes} toolautosubmit><input name="item"><button>Add</button></form></main>${CHAT}`,
    {
      use: ["element", use],
      replies: inSteps(["add", { item: "milk" }]),
      routes: {
        "/add": () => new Promise((resolve) => setTimeout(resolve, 400, reply)),
        "/added": `<main>Added milk<form toolname="undo"></form></main>${CHAT}`,
      },
    },
  );
  await send();
  await untilRequests(model, 2);
  expect(model.requests[1].results[0].result).toMatchObject({
    submitted: true,
    page: { text: "Added milk" },
  });
  expect(shown(model.requests[1])).toContain("undo(");
  expect(received.filter((line) => line.startsWith("POST"))).toEqual(["POST /add item=milk"]);
});

test("the model learns that the person submitted a form that has gone since", async () => {
  const { page, run, send, model } = await open(
    `<form toolname="rate" onsubmit="event.preventDefault(); event.respondWith('Rated'); this.remove()">
      <input name="stars"><button>Rate</button></form>`,
  );
  await run("rate", { stars: "5" });
  await page.getByRole("button").click();
  await send();
  await untilRequests(model, 1);
  expect(model.requests[0].messages[0].context).toMatch(/user has since submitted it.*"Rated"/);
});

test("a page load that isn't a submit isn't reported as one", async () => {
  const { model, send, received } = await open(
    `<form toolname="go" action="/go"><input name="v" onchange="location = '/other'"></form>`,
    { replies: inSteps(["go", { v: "2" }]), routes: { "/other": "Somewhere else" } },
  );
  await send();
  await untilRequests(model, 2);
  expect(model.requests[1].results[0].status).toBe("unknown");
  expect(shown(model.requests[1])).toContain("Somewhere else");
  expect(received).toEqual(["GET /other"]);
});
