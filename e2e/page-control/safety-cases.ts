import type { ActCase } from "./act-lab.js";

const ASKING = "{}";
const LOGS = `onclick="log.push(this.textContent); return false"`;

/** Never reached: each case prevents the click, or expects that it isn't made. */
const ELSEWHERE = "http://other.test";

const refused = (html, actions, reason, rest = {}): ActCase => ({
  html,
  actions,
  fails: true,
  says: [reason],
  log: [],
  ...rest,
});

const alwaysAsks = (html, actions, question): ActCase => ({
  html,
  actions,
  asks: [{ alwaysAsks: true, question }],
});

export const SAFETY_CASES: Record<string, ActCase> = {
  "nobody is asked about a disabled button": refused(
    `<fieldset disabled><button ${LOGS}>Pay</button></fieldset>`,
    [["click", "Pay"]],
    "is disabled",
    { options: ASKING },
  ),
  "a covered button isn't clicked": refused(
    `<button ${LOGS}>Pay</button><div style="position:fixed;inset:0">Cookies</div>`,
    [["click", "Pay"]],
    /covered by .*Cookies/,
  ),
  "a field that an earlier action has made inert isn't typed into": refused(
    `<button onclick="$('p').inert = true">Lock</button><p><input aria-label="Name" oninput="log.push(1)"></p>`,
    [
      ["click", "Lock"],
      ["fill", "Name", "x"],
    ],
    "hidden or inert",
  ),
  "a stale ref stops the whole call": refused(
    `<button ${LOGS}>Pay</button>`,
    [
      ["click", "Pay"],
      ["click", "e999999"],
    ],
    /Nothing was done. Action 2.*stale/,
  ),
  "the question names the action and its row": {
    html: `<table><tr><td>Order 7</td><td><button ${LOGS}>Delete</button></td></tr></table>`,
    options: ASKING,
    actions: [["click", "button"]],
    asks: [{ question: "Click “Delete” (in “Order 7”)?", alwaysAsks: false }],
    log: ["Delete"],
  },
  "a button that is renamed while the card waits is asked about again": {
    html: `<button ${LOGS}>Save</button>`,
    options: ASKING,
    beforeApproval: `$("button").textContent = "Delete all"`,
    actions: [["click", "Save"]],
    asks: [{ question: "Click “Save”?" }, { question: "Click “Delete all”?", changed: true }],
    fails: true,
    log: [],
  },
  "a button that an earlier action renames isn't touched": refused(
    `<button onclick="$('#b').textContent = 'Delete all'">Mode</button><button id="b" ${LOGS}>Save</button>`,
    [
      ["click", "Mode"],
      ["click", "Save"],
    ],
    "has changed since this call was approved",
    { options: ASKING, asks: [{}] },
  ),
  "nobody is asked under allow": {
    html: `<p data-agent="allow"><button ${LOGS}>Next</button></p>`,
    options: ASKING,
    actions: [["click", "Next"]],
    log: ["Next"],
  },
  "confirm beats an allow inside it": alwaysAsks(
    `<p data-agent="confirm"><button data-agent="allow">Pay</button></p>`,
    [["click", "Pay"]],
    "Click “Pay”?",
  ),
  "confirm holds for Enter in a field": alwaysAsks(
    `<form id="f" onsubmit="return false"><input aria-label="Sum"></form><button form="f" data-agent="confirm">Pay</button>`,
    [["press", "Sum", "Enter"]],
    "Press “Enter” in “Sum” (also activates “Pay”)?",
  ),
  "confirm holds for a label": alwaysAsks(
    `<label for="c">Agree</label><input id="c" type="checkbox" hidden data-agent="confirm">`,
    [["click", "Agree"]],
    "Click “Agree”?",
  ),
  "confirm holds for a drop target": alwaysAsks(
    `<p draggable="true">File</p><div role="region" aria-label="Trash" data-agent="confirm">x</div>`,
    [["drag", "File", null, "Trash"]],
    "Drag “File” to “Trash”?",
  ),
  "a click on a wrapper avoids the button at its centre": {
    html: `<div style="padding:40px;text-align:center" onclick="log.push(event.target.localName)">Row<br>
      <button data-agent="confirm">Delete</button><br>7</div>`,
    actions: [["click", "clickable"]],
    log: ["div"],
  },
  "a shortcut can't press a button under confirm": refused(
    `<input aria-label="Find" onkeydown="$('button').click()"><button data-agent="confirm" ${LOGS}>Pay</button>`,
    [["press", "Find", "F2"]],
    /would also work button "Pay"/,
  ),
  "a link to another site is always asked about, even under allow": {
    ...alwaysAsks(
      `<a data-agent="allow" href="${ELSEWHERE}/x" ${LOGS}>Docs</a>`,
      [["click", "Docs"]],
      "Click “Docs” (leads to other.test)?",
    ),
    options: ASKING,
    log: ["Docs"],
  },
  "where nobody is asked, a form isn't sent to another site": refused(
    `<form onsubmit="log.push(1); return false"><input aria-label="Sum"><button formaction="${ELSEWHERE}">Go</button></form>`,
    [["press", "Sum", "Enter"]],
    "another site",
  ),
  "a link that turns to another site as it is pressed isn't followed": refused(
    `<a href="/here" onmousedown="this.href = '${ELSEWHERE}'" ${LOGS}>Go</a>`,
    [["click", "Go"]],
    "another site",
  ),
  "Tab passes over the chat, what is hidden from the agent, and what is outside the root": {
    html: `<main><button>First</button><button>Last</button><input data-agent="hide">
      <rtc-agent><button>Approve</button></rtc-agent></main><button>Outside</button>`,
    options: `{ approval: false, root: $("main") }`,
    actions: [["press", "Last", "Tab"]],
    says: ['The focus is on button "First"'],
  },
  "Enter never lands in the chat, though it has the focus": {
    html: `<p>Shop</p><rtc-agent><button ${LOGS} onkeydown="log.push(1)">Approve</button></rtc-agent>`,
    script: `$("button").focus()`,
    actions: [["press", null, "Enter"]],
    log: [],
  },
  "a double click is asked about, and reported, as one": {
    html: `<button ${LOGS}>Add</button>`,
    options: ASKING,
    actions: [["click", "Add", "double"]],
    asks: [{ question: "Double-click “Add”?" }],
    says: ['double-click button "Add"'],
    log: ["Add", "Add"],
  },
  "a field that repeats a password isn't quoted when it refuses a text": refused(
    `<input type="password" aria-label="Password" value="hunter22">
      <input aria-label="Copy" value="hunter22" onkeydown="return false">`,
    [["fill", "Copy", "x"]],
    "still holds something else",
    { omits: ["hunter"] },
  ),
  "a secret is typed, and never repeated": {
    html: `<input type="password" aria-label="Password" maxlength="6">`,
    options: ASKING,
    actions: [["fill", "Password", "hunter22"]],
    asks: [{ question: "Type “••••••” into “Password”?" }],
    omits: ["hunter"],
    state: [`$("input").value`, "hunter"],
  },
};
