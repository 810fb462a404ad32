import type { ActCase } from "./act-lab.js";

const logEvents = (selector, types) =>
  `for (const type of "${types}".split(" ")) $("${selector}").addEventListener(type, () => log.push(type));`;

/** These rest on what browsers do for made-up events, so they run in every engine. */
export const ENGINE_CASES: Record<string, ActCase> = {
  "a click has a person's events, and the report has the new refs": {
    html: `<button>Open</button><p>Closed</p>`,
    script: `${logEvents("button", "pointerover mouseenter pointerdown mousedown focus pointerup mouseup click")}
      $("button").onclick = () => ($("p").outerHTML = "<a href='#'>Details</a>");`,
    actions: [["click", "Open"]],
    log: "pointerover mouseenter pointerdown mousedown focus pointerup mouseup click".split(" "),
    says: [
      'Done: click button "Open"',
      /New or changed:\n- link "Details" \[ref=e\d+\]/,
      /Gone:\n.*Closed/,
    ],
  },
  "a form is filled in, and Enter presses its button": {
    html: `<form><input aria-label="Name" name="n" value="old"><input aria-label="Price" name="p" type="number">
      <input aria-label="Day" name="d" type="date"><label><input type="checkbox" name="c" hidden>Gift</label>
      <select aria-label="Size" name="s"><option>S<option value="l">Large</select><button name="b" value="1">Send</button></form>`,
    script: `$("form").onsubmit = (event) => { event.preventDefault();
      log.push(String(new URLSearchParams(new FormData(event.target, event.submitter)))); };`,
    actions: [
      ["fill", "Price", "-1"],
      ["fill", "Day", "2030-01-02"],
      ["check", "Gift"],
      ["select", "Size", "large"],
      ["fill", "Name", "Zoë"],
      ["press", null, "Enter"],
    ],
    log: ["n=Zo%C3%AB&p=-1&d=2030-01-02&c=on&s=l&b=1"],
  },
  "rich text is replaced": {
    html: `<div contenteditable aria-label="Note"><b>old</b></div>`,
    actions: [["fill", "Note", "one\ntwo"]],
    state: [`$("div").innerText.trim().split(/\\n+/)`, ["one", "two"]],
  },
  "HTML's drag and drop carries its data": {
    html: `<p draggable="true">Card</p><div role="region" aria-label="Done" style="height:80px">Drop</div>`,
    script: `$("p").ondragstart = (event) => event.dataTransfer.setData("text/plain", "card-1");
      $("div").ondragover = (event) => event.preventDefault();
      $("div").ondrop = (event) => { log.push(event.dataTransfer.getData("text/plain")); $("div").append($("p")); };`,
    actions: [["drag", "Card", null, "Done"]],
    log: ["card-1"],
    says: ["Done: drag"],
  },
  "controls in a frame and in a shadow root are worked": {
    html: `<iframe srcdoc="<input aria-label=Inner>"></iframe><div></div>`,
    script: `$("div").attachShadow({ mode: "open" }).innerHTML = "<button>Deep</button>";
      $("div").shadowRoot.firstChild.onclick = ({ target }) => (target.textContent = "Pressed");
      await new Promise((loaded) => ($("iframe").onload = loaded));`,
    actions: [
      ["fill", "Inner", "hi"],
      ["click", "Deep"],
    ],
    says: [/textbox "Inner" \[ref=e\d+\]: hi/, 'button "Pressed"'],
  },
};

export const ACTION_CASES: Record<string, ActCase> = {
  "typing has each key's events, and keeps to maxlength": {
    html: `<input aria-label="Code" maxlength="1">`,
    script: logEvents("input", "keydown keypress beforeinput input keyup change"),
    actions: [["fill", "Code", "ab"]],
    log: "keydown keypress beforeinput input keyup keydown keypress beforeinput keyup change".split(
      " ",
    ),
    says: ['The page has made it "a"'],
  },
  "controlled React inputs keep their values": {
    html: `<div></div>`,
    script: `mountReact($("div"))`,
    actions: [
      ["fill", "Name", "Ada"],
      ["check", "Gift"],
      ["select", "Size", "L"],
      ["fill", "Volume", 7],
    ],
    state: [`$("output").textContent`, "ADA true L 7"],
  },
  "Vue's v-model gets the text": {
    html: `<div></div>`,
    script: `mountVue($("div"))`,
    actions: [["fill", "Name", "Ada"]],
    state: [`$("output").textContent`, "Ada"],
  },
  "a field that refuses the text fails the batch, which says what was done": {
    html: `<input aria-label="A"><input aria-label="B" onkeydown="return false"><button>Go</button>`,
    script: logEvents("button", "click"),
    actions: [
      ["fill", '"A"', "1"],
      ["fill", '"B"', "2"],
      ["click", "Go"],
    ],
    fails: true,
    says: ["1. Done", /2\. Failed.*didn't take the text/, "Action 3 was not done", /"A".*: 1/],
    log: [],
  },
  "a date in the wrong form is refused, and the old one stays": {
    html: `<input aria-label="Day" type="date" value="2030-01-01">`,
    actions: [["fill", "Day", "1/2/2030"]],
    fails: true,
    says: ["of the form 2030-12-31"],
    state: [`$("input").value`, "2030-01-01"],
  },
  "a click without effect isn't claimed": {
    html: `<button>Dead</button><input type="checkbox" aria-label="On" checked>`,
    actions: [
      ["click", "Dead"],
      ["check", "On"],
    ],
    says: ["1. No effect seen", "2. Not needed", "Nothing that shows on the page has changed"],
    omits: ["Done"],
  },
  "a clock on the page isn't taken for an action's effect": {
    html: `<button>Dead</button><p draggable="true">Stuck</p><button id="soon">Soon</button>
      <button id="late">Late</button><time></time><output></output>`,
    script: `const clock = $("time");
      const tick = () => { clock.textContent = performance.now(); if (clock.isConnected) setTimeout(tick, 5); };
      tick();
      document.body.ondragover = () => false;
      $("#soon").onclick = async () => { await null; $("output").append("a"); };
      $("#late").onclick = () => setTimeout(() => requestAnimationFrame(() => $("output").append("b")), 20);`,
    actions: [
      ["click", "Dead"],
      ["drag", "Stuck", "20,0"],
      ["click", "Soon"],
      ["click", "Late"],
    ],
    says: ["1. Effect unclear", "2. Effect unclear", "3. Done", "4. Done"],
  },
  "a checkbox that the page holds fails": {
    html: `<input type="checkbox" aria-label="Locked" onclick="return false">`,
    actions: [["check", "Locked"]],
    fails: true,
    says: ["didn't let it change"],
  },
  "a custom select is opened, a switch is set, and a slider is stepped": {
    html: `<button role="combobox" aria-label="Fruit">None</button>
      <div role="switch" aria-checked="true" tabindex="0">Mail</div>
      <div role="slider" aria-label="Heat" aria-valuenow="2" tabindex="0">o</div>`,
    script: `$("button").onpointerdown = () => {
        document.body.insertAdjacentHTML("beforeend", "<ul role=listbox><li role=option>Apple<li role=option>Pear</ul>");
        $("ul").onclick = ({ target }) => { log.push(target.textContent); $("ul").remove(); };
      };
      $("[role=switch]").onclick = ({ target }) => (target.ariaChecked = "false");
      $("[role=slider]").onkeydown = ({ key, target }) => {
        if (key === "ArrowRight") target.ariaValueNow = Number(target.ariaValueNow) + 2;
      };`,
    actions: [
      ["select", "Fruit", "Pear"],
      ["uncheck", "Mail"],
      ["fill", "Heat", 8],
    ],
    log: ["Pear"],
    says: [/slider "Heat".*: 8/, /switch "Mail" \[ref/],
  },
  "a slider that saves at each key is dragged, so that it saves once": {
    html: `<div role="slider" aria-label="Heat" aria-valuenow="20" tabindex="0"
      style="position:fixed;left:30px;width:20px">o</div>`,
    script: `const thumb = $("div");
      thumb.onpointermove = ({ buttons, x }) => { if (buttons) thumb.ariaValueNow = Math.round(x / 2); };
      thumb.onpointerup = () => log.push(thumb.ariaValueNow);
      thumb.onkeydown = () => log.push("key");`,
    actions: [["fill", "Heat", 55]],
    log: ["55"],
  },
  "a slider whose input is clipped away inside its thumb is set": {
    html: `<span style="position:relative;display:block;width:20px;height:20px;background:blue">
      <input type="range" aria-label="Budget" style="position:absolute;clip:rect(0 0 0 0);margin:0;width:100%;height:100%"></span>`,
    actions: [["fill", "Budget", 70]],
    state: [`$("input").value`, "70"],
  },
  "a route that is drawn after its address has changed is waited for": {
    html: `<button>Orders</button><main></main>`,
    // Unlike a timer that the click sets, this one is unknown to the agent, as a route's import() is.
    script: `const later = setTimeout.bind(window);
      $("button").onclick = () => {
        history.pushState(null, "", location.pathname + "x");
        later(() => { $("main").innerHTML = '<div tabindex="0"></div><h1>Late orders</h1>'; }, 250);
      };`,
    actions: [["click", "Orders"]],
    says: ['heading "Late orders"'],
    omits: ["focusable"],
    state: [`[location.pathname, history.replaceState(null, "", "/")][0]`, "/x"],
  },
  "a sort is reported with the new order": {
    html: `<button>Sort</button><h2>Pear</h2><h2>Apple</h2><h3>End</h3>`,
    script: `$("button").onclick = () => $("h3").before($("h2"));`,
    actions: [["click", "Sort"]],
    says: [/In a new order:\n.*Apple.*\n.*Pear.*$/],
  },
  "a search box is typed into, and its debounce and request are waited for": {
    html: `<input role="combobox" aria-label="City" aria-controls="list"><ul id="list" role="listbox"></ul>`,
    script: `let timer;
      $("input").oninput = () => { clearTimeout(timer); timer = setTimeout(async () => {
        await fetch("/slow"); $("ul").innerHTML = "<li role=option>Oslo, Norway"; }, 200); };
      $("ul").onclick = ({ target }) => { $("input").value = target.textContent; target.remove(); };`,
    actions: [["select", "City", "Oslo"]],
    state: [`$("input").value`, "Oslo, Norway"],
  },
  "an input with a datalist takes the choice as its text, or fails": {
    html: `<input aria-label="Free" list="towns"><input aria-label="Fixed" list="towns" readonly>
      <datalist id="towns"><option>Oslo</datalist>`,
    actions: [
      ["select", "Free", "Oslo"],
      ["select", "Fixed", "Oslo"],
    ],
    fails: true,
    says: ["1. Done", "2. Failed"],
  },
  "a missing option is answered with those that exist": {
    html: `<select aria-label="Count"><option>10<option>20</select>`,
    actions: [["select", "Count", "2"]],
    fails: true,
    says: ['The options are "10", "20"'],
  },
  "a menu that only CSS opens shows on hover": {
    html: `<style>nav a { display: none } nav:hover a { display: block }</style><nav><button>Menu</button><a href="#x">Settings</a></nav>`,
    actions: [["hover", "Menu"]],
    says: ["Done: hover", /link "Settings" \[ref/],
  },
  "a pointer drag is captured, and moves by the distance given": {
    html: `<div style="cursor:grab;width:60px">Knob</div>`,
    script: `let from;
      $("div").onpointerdown = (event) => { from = event.clientX; $("div").setPointerCapture(event.pointerId); };
      $("div").onpointerup = (event) => { log.push(Math.round(event.clientX - from)); $("div").append("!"); };`,
    actions: [["drag", "Knob", "200,0"]],
    log: [200],
  },
  "a box is scrolled to its end, and no further": {
    html: `<div aria-label="Terms" style="height:50px;overflow:auto"><p style="height:500px">Text</p></div>`,
    actions: [
      ["scroll", "Terms", "bottom"],
      ["scroll", "Terms", "down"],
    ],
    says: [/1\. Done.*100%/, "2. No effect seen"],
  },
  "keys edit text, reach shortcuts and close a dialog": {
    html: `<dialog><input aria-label="Word" value="cat"></dialog>`,
    script: `$("dialog").showModal(); $("input").blur();
      document.body.onkeydown = (event) => void (event.ctrlKey && event.code === "KeyK" && log.push(event.keyCode));`,
    actions: [
      ["press", "Word", "Backspace"],
      ["press", "Word", "Control+K"],
      ["press", "Word", "Escape"],
    ],
    log: [75],
    state: [`[$("input").value, $("dialog").open]`, ["ca", false]],
  },
  "something under a sticky bar is scrolled clear of it": {
    html: `<div style="position:fixed;inset:0 0 auto;height:80px;background:#eee">Bar</div>
      <button style="margin:1000px 0 2000px" onclick="this.remove()">Far</button>`,
    script: `scrollTo(0, 990)`,
    actions: [["click", "Far"]],
    state: [`$("button")`, null],
  },
  "an alert is reported, and a confirm is left to the user": {
    html: `<button onclick="alert('Careful'); log.push(confirm('Really?'))">Wipe</button>`,
    actions: [["click", "Wipe"]],
    log: [false],
    says: ['"Careful"', 'asked the user "Really?". It was cancelled'],
  },
  "an invalid form says why it wasn't sent": {
    html: `<form><input aria-label="Mail" required><button>Send</button></form>`,
    actions: [["click", "Send"]],
    says: [/can't be sent, as textbox "Mail".* is invalid/],
  },
};
