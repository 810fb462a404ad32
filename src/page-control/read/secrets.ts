import { maskCardNumbers } from "./card-numbers.js";
import { isTag } from "./flat-tree.js";
import { labelsOf, referencedBy } from "./labels.js";
import { asOneReading, perReading } from "./per-reading.js";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(?:number|csc|exp)/i;

/** What a secret's field tends to be called, in its markup or its label. */
const SECRET_WORDS = new RegExp(
  [
    /pass ?(?:word|phrase|code|wort)|\b(?:passwd|pwd|pin|secret|api key|private key)\b/,
    /contraseña|mot de passe|\bsenha\b|wachtwoord|пароль|密码|密碼|パスワード|비밀번호|كلمة المرور|पासवर्ड/,
    /\b(?:card|cc) ?(?:number|num|no)\b|credit ?card\b(?! ?(?:holder|name|type))|\b(?:cvv|cvc|csc)/,
    /kartennummer|numéro de carte|número de (?:la )?tarjeta|卡号|カード番号/,
    /\b(?:t?otp|2 ?fa|mfa)\b|one time (?:code|pass)|验证码|認証コード|인증번호/,
    /\b(?:verification|security|auth\w*|recovery|backup|sms|login|digit) code/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** Other things expire too, so these words count only in a form that asks for a card. */
const EXPIRY_WORDS = /\bexp(?:iry|ires|iration)?\b|valid (?:thru|until)|\bmm ?\/ ?yy/i;
const CARD_WORDS = /\b(?:card|cc) ?(?:number|num|no)\b|\b(?:cvv|cvc|csc)/i;

const NOT_TYPED_IN = /^(?:checkbox|radio|button|submit|reset|image|file|range|color)$/;

/** A field stays secret when a "show password" button turns it into a text field. */
const passwordFields = new WeakSet<Node>();

/**
 * Notes the password fields that get shown as text, even before the page is first read. Returns
 * what stops that.
 */
export function watchPasswordFields(): () => void {
  const observer = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password") passwordFields.add(target);
    }
  });
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  return () => observer.disconnect();
}

/** Whether CSS draws an element's text as dots. */
export function isDrawnAsDots(style: CSSStyleDeclaration): boolean {
  const security = style.getPropertyValue("-webkit-text-security");
  return security !== "" && security !== "none";
}

function isCalled(field: Element, pattern: RegExp): boolean {
  const attributes = ["name", "id", "aria-label", "placeholder", "title"];
  const labels = [...labelsOf(field), ...referencedBy(field, "aria-labelledby")];
  return [
    ...attributes.map((attribute) => field.getAttribute(attribute)),
    ...labels.map((label) => label.textContent),
  ].some((text) => {
    const words = text?.replace(/([a-z])([A-Z\d])/g, "$1 $2").replace(/[\s_-]+/g, " ");
    return words !== undefined && pattern.test(words);
  });
}

/** The inputs that ask for a card's number or its security code. */
const cardFieldsAround = perReading((scope) =>
  [...scope.querySelectorAll("input")].filter((input) => isCalled(input, CARD_WORDS)),
);

function isCardExpiry(input: HTMLInputElement): boolean {
  if (!isCalled(input, EXPIRY_WORDS)) return false;
  const cardFields = asOneReading(() => cardFieldsAround(input));
  return cardFields.some((field) => input.form === null || field.form === input.form);
}

/** One of a row of boxes that each take a character of a code, or four digits of a card. */
function isBoxInRow(input: HTMLInputElement): boolean {
  const { maxLength, parentElement } = input;
  if (maxLength !== 1 && maxLength !== 4) return false;
  const row = parentElement?.parentElement ?? (input.getRootNode() as ParentNode);
  return row.querySelectorAll(`input[maxlength="${maxLength}"]`).length >= 4;
}

/** Some pages show a password in a new field, of which only the button beside it tells. */
function hasHideButton({ nextElementSibling: next }: HTMLInputElement): boolean {
  const caption = next?.getAttribute("aria-label") ?? next?.textContent ?? "";
  return /^\s*hide\b/i.test(caption) && SECRET_WORDS.test(caption);
}

/**
 * Whether a field's value must never be read: a password, a card's details, a one-time code or a
 * hidden input. The field itself may be named, unless it is hidden.
 */
export function isSecret(field: Element): boolean {
  if (passwordFields.has(field)) return true;
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "")) return true;
  if (isTag(field, "select")) return false;
  if (isTag(field, "input")) {
    if (field.type === "password") passwordFields.add(field);
    if (field.type === "password" || field.type === "hidden" || isBoxInRow(field)) return true;
    if (NOT_TYPED_IN.test(field.type)) return false;
    if (maskCardNumbers(field.value) !== field.value || hasHideButton(field)) return true;
    if (isCardExpiry(field)) return true;
  }
  return isCalled(field, SECRET_WORDS) || isDrawnAsDots(getComputedStyle(field));
}

// Hidden inputs don't count here, as they often hold an id or a name that the page shows anyway.
const filledSecretsAround = perReading((scope) =>
  [...scope.querySelectorAll("input")].filter(
    (input) => input.type !== "hidden" && input.value !== "" && isSecret(input),
  ),
);

/** A secret that can't be an ordinary word is also masked in the middle of a text. */
function isDistinctive(secret: string): boolean {
  return secret.length >= 8 && /\P{L}/u.test(secret);
}

/** One character of a code, drawn in a box beside the code's own field. */
function isCodeCharacter(node: Node, text: string, field: HTMLInputElement): boolean {
  if (!/^\w$/.test(text) || !/^[A-Z\d]{1,8}$/.test(field.value)) return false;
  return field.value.includes(text) && field.parentElement?.parentElement?.contains(node) === true;
}

/** A node's text without what it repeats of a secret field, as pages do to show a password. */
export function withoutEchoes(node: Node, text: string): string {
  let rest = text;
  for (const field of filledSecretsAround(node)) {
    const shown = rest.trim();
    if (shown.length >= 4 && shown === field.value) return "(secret)";
    if (isCodeCharacter(node, shown, field)) return "•";
    if (isDistinctive(field.value)) rest = rest.replaceAll(field.value, "(secret)");
  }
  return rest;
}

/** Whether a native field's value must not be read, as it is a secret or repeats one. */
export function holdsSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  return isSecret(field) || withoutEchoes(field, field.value) !== field.value;
}
