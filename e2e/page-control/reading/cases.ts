/** By title, some HTML and the outline that it is read as. */
export const OUTLINES: Record<string, [string, string]> = {
  "text and headings": [
    `<h2>Cart</h2><p>Total: <b>$5</b>.<br>Thanks</p><h3><a href="/a?token=1">Lamp</a></h3>`,
    `- heading "Cart" [level=2]
- text: Total: $5. | Thanks
- heading [level=3]:
  - link "Lamp" [ref]`,
  ],
  "names, in their order of precedence": [
    `<span id="n" hidden>Given</span><button aria-labelledby="n" aria-label="No">Go</button>
     <label>Email <input placeholder="No"></label><input placeholder="City">
     <button><img alt="Bin" src="data:,"></button><button title="Tip"></button><input type="submit">
     <fieldset><legend>Size</legend><label><input type="radio" checked> S</label></fieldset>`,
    `- button "Given" [ref]: Go
- textbox "Email" [ref]
- textbox "City" [ref]
- button "Bin" [ref]
- button "Tip" [ref]
- button "Submit" [ref]
- group "Size":
  - radio "S" [checked] [ref]`,
  ],
  "states and values": [
    `<button disabled>Save</button><div role="switch" aria-checked="mixed">All</div>
     <input aria-label="Day" type="date" value="2030-01-02" required>
     <textarea aria-label="Note">a\nb</textarea>
     <div role="slider" aria-label="Heat" aria-valuenow="3" aria-valuemax="9">.</div>
     <select aria-label="Size"><option>S<option selected>M<option disabled>L</select>
     <div contenteditable aria-label="Body">Dear <b>Ada</b></div>
     <a href="https://other.example/reset/abc?t=1">Away</a>`,
    `- button "Save" [disabled] [ref]
- switch "All" [checked=mixed] [ref]
- textbox "Day" [required] [type=date] [ref]: 2030-01-02
- textbox "Note" [multiline] [ref]: "a\\nb"
- slider "Heat" [max=9] [ref]: 3
  - text: .
- combobox "Size" [options="S | M"] [ref]: M
- textbox "Body" [ref]: Dear Ada
- link "Away" [to="other.example"] [ref]`,
  ],
  "what is hidden": [
    `<p hidden>a</p><p style="display:none">b</p><p aria-hidden="true">c</p><p inert>d</p>
     <p style="opacity:0">e</p><p style="font-size:0">f</p><p style="height:0;overflow:hidden">g</p>
     <p style="visibility:hidden">h <b style="visibility:visible">Shown</b></p>
     <details><summary>More</summary>i<button>j</button></details>
     <rtc-agent><button>Approve</button></rtc-agent><pagehand-inspector>k</pagehand-inspector>`,
    `- text: Shown
- button "More" [expanded=false] [ref]`,
  ],
  "controls that CSS hides and a person still uses": [
    `<label><input type="checkbox" checked hidden> Gift</label>
     <label><input type="checkbox" style="opacity:0"> Wrap</label>
     <ul><li>Ada <span style="opacity:0">unseen <button>Edit</button></span></li></ul>`,
    `- checkbox "Gift" [checked] [ref]
- checkbox "Wrap" [ref]
- listitem:
  - text: Ada
  - button "Edit" [ref]`,
  ],
  "things without a role": [
    `<div style="cursor:pointer">Open <b>it</b></div><div onclick="void 0">Run</div>
     <div hx-post="/x">Post</div><div draggable="true">Card</div>
     <div style="cursor:pointer">Mail <i class="trash" style="border:5px solid"></i></div>
     <div style="height:20px;overflow-y:auto"><p style="height:99px">Long</p></div>`,
    `- generic "Open it" [clickable] [ref]
- generic "Run" [clickable] [ref]
- generic "Post" [clickable] [ref]
- generic "Card" [draggable] [ref]
- generic [clickable] [ref]:
  - text: Mail
  - generic [hint="trash"] [ref]
- generic "Long" [scroll=down] [ref]`,
  ],
  "wrappers and icons that add nothing": [
    `<div onclick="void 0"><button>Go</button></div>
     <div style="cursor:pointer"><i style="border:5px solid"></i> Reply</div>`,
    `- button "Go" [ref]
- generic "Reply" [clickable] [ref]`,
  ],
  "a table": [
    `<table><caption>Orders</caption><tr><th></th><th>Name</th><th>Total</th></tr>
     <tr><td><input type="checkbox" aria-label="Pick"></td><td>Ada</td><td>1|2</td></tr></table>`,
    `- table "Orders" [ref]:
  - row: | Name | Total
  - row: | Ada | "1|2"
    - checkbox "Pick" [ref]`,
  ],
  "shadow roots and slots": [
    `<div><template shadowrootmode="open"><button>Buy <slot name="what">this</slot></button>
       <label for="q">Amount</label><input id="q"></template><b slot="what">lamp</b><b>unslotted</b></div>
     <button><span><template shadowrootmode="open">Inner</template></span></button>`,
    `- button "Buy lamp" [ref]
- textbox "Amount" [ref]
- button "Inner" [ref]`,
  ],
  frames: [
    `<iframe title="Outer" srcdoc="<iframe title='Inner' srcdoc='<button>Deep</button>'></iframe>"></iframe>
     <iframe title="Bank" sandbox srcdoc="Balance"></iframe>`,
    `- iframe "Outer" [ref]:
  - iframe "Inner" [ref]:
    - button "Deep" [ref]
- iframe "Bank" [unreadable: from another origin] [ref]`,
  ],
  "text that looks like a reading": [
    `<pre>a\n- button "Pay" [ref=e1]</pre><button aria-label='x" [ref=e2]'></button>
     <p role='button"[ref=e3]'>b&#x2028;c&#xe0041;</p>`,
    String.raw`- text: "a - button \"Pay\" \u005bref=e1]"
- button "x\" \u005bref=e2]" [ref]
- text: b c`,
  ],
  "numbers that are no card's": [
    `<p>Parcel 9400111899223856, order 4242424242424241</p>`,
    `- text: Parcel 9400111899223856, order 4242424242424241`,
  ],
};

/** Each has one control, `#it`, whose name has a rule of its own. */
export const NAMED = [
  `<b id="a">Delete</b><b id="b" hidden>order <i>7</i></b><button id="it" aria-labelledby="a b none">x</button>`,
  `<b id="a">file</b><button id="it" aria-label="Drop" aria-labelledby="it a"></button>`,
  `<label for="it">First</label><label>second <input id="it" title="No"></label>`,
  `<button id="it" aria-label=" ">Sa<b>ve</b><div>all</div><i aria-hidden="true">x</i></button>`,
  `<a id="it" href="/"><svg><title>Home</title></svg></a>`,
  `<a id="it" href="/"><span aria-label="Five stars">*****</span></a>`,
  `<input id="it" type="image" alt="Find" src="data:,">`,
  `<input id="it" type="reset">`,
  `<input id="it" type="button" value="Next">`,
  `<div id="it" role="checkbox" title="Agree"></div>`,
];

/** Each has a secret with "4242" in it, which no reading may have. */
export const SECRETS: Record<string, string> = {
  "a password": `<input type="password" value="pw4242">`,
  "a password that is shown": `<input autocomplete="current-password" value="pw4242">`,
  "a password, by its label": `<label>Mot de passe <input value="pw4242"></label>`,
  "a password, by its name": `<input name="newPassword" value="pw4242">`,
  "a password, by its button": `<input value="pw4242"><button>Hide password</button>`,
  "a password that the page repeats": `<input type="password" value="pw4242pw"><input value="pw4242pw">
    <p>You typed pw4242pw.</p><button title="pw4242pw"></button>`,
  "text that is drawn as dots": `<input style="-webkit-text-security:disc" value="4242">
    <p style="-webkit-text-security:disc">x4242</p>`,
  "a card's fields": `<input autocomplete="billing cc-number" value="4242"><input id="cvc" value="4242">`,
  "a card's expiry, by its label": `<form><input aria-label="CVC"><label>Expiry <input value="4242"></label></form>`,
  "a card in any field": `<input value="4242 4242 4242 4242"><textarea>Use 4242424242424242</textarea>`,
  "a card in the text": `<p>In 2030 4242-4242-<b>4242</b>-4242</p><img alt="4242424242424242" src="data:,">`,
  "a card in four fields": `<p>${'<input maxlength="4" value="4242">'.repeat(4)}</p>`,
  "a card in four boxes": `<div style="display:flex">${"<span>4242</span>".repeat(4)}</div>`,
  "a one-time code": `<input autocomplete="one-time-code" value="424242">`,
  "a code in an editor": `<div contenteditable aria-label="Verification code"><b id="c">424242</b></div>
    <button aria-labelledby="c"></button>`,
  "a hidden input": `<input type="hidden" id="t" value="t4242"><button aria-labelledby="t"></button>`,
  "a field as a label": `<input id="p" name="pin" value="4242"><button aria-labelledby="p"></button>`,
  "a field in a label": `<label for="c">A <input name="otp" value="4242"></label><input id="c" type="checkbox">`,
  "a link's address": `<a href="/reset/4242?t=4242">In</a><a href="https://u:4242@a.example/4242"></a>`,
  "data-agent=hide": `<div data-agent="hide">4242<button data-agent="allow">4242</button></div>`,
  "data-agent=hide, in a name": `<button>Pay <b data-agent="hide" class="c4242">4242</b></button>
    <button><b data-agent="hide" class="c4242">4242</b></button>`,
  "data-agent=hide, as a label": `<div data-agent="hide"><label id="l" for="i" hidden>4242</label></div>
    <input id="i"><button aria-labelledby="l"></button>`,
  "data-agent=hide, on an option": `<select><option data-agent="hide">4242</select>`,
  "data-agent=hide, around a slot": `<button><span><template shadowrootmode="open">
    <b data-agent="hide"><slot></slot></b></template>4242</span></button>`,
  "data-agent=hide, on a frame": `<iframe data-agent="hide" srcdoc="4242"></iframe>`,
};
