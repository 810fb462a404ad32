import { expect, it } from "vitest";
import { createSearchIndex } from "./search-index.js";

const fn = (name, description, properties = {}) => ({
  name,
  description,
  parameters: { type: "object", properties },
});
const index = createSearchIndex({
  apps: [],
  groups: [{ name: "crm", description: "Customers and leads" }],
  functions: [
    fn("order.getHTTPStatus", "The state of it"),
    fn("order.ship", "Sends a parcel", {
      options: {
        anyOf: [{ properties: { carrier: { enum: ["fedex"], description: "Courier" } } }],
      },
    }),
    fn("order.refund", "Refunds a payment"),
    fn("order.refundAll", "Refunds every order: refund, refund, refund"),
    fn("crm.list", "Links to GitHub"),
    fn("zh.a", "查询订单的物流状态"),
    fn("zh.b", "修改用户密码"),
    fn("ja.a", "カートに商品を追加する"),
    fn("ko.a", "주문을 취소합니다"),
    fn("fr.a", "Crée une réservation à l'hôtel"),
    fn("ru.a", "Отменить бронирование"),
    fn("__proto__", "A constructor"),
  ],
  scenarios: [{ file: "returns.md", name: "Returns", content: "Ask for a photo of the damage." }],
  scripts: true,
});
const search = (query, limit = 10) =>
  index.search(query, limit).map((hit) => hit.function?.name ?? hit.scenario.file);

it.each([
  ["http status", "order.getHTTPStatus"],
  ["shipping", "order.ship"],
  ["which carrier?", "order.ship"],
  ["by FedEx", "order.ship"],
  ["couriers", "order.ship"],
  ["parcell", "order.ship"],
  ["order.refund", "order.refund"],
  ["my customers", "crm.list"],
  ["github", "crm.list"],
  ["我的订单到哪里了", "zh.a"],
  ["忘记密码", "zh.b"],
  ["これをｶｰﾄに入れて", "ja.a"],
  ["주문 취소", "ko.a"],
  ["HOTEL", "fr.a"],
  ["hôtel".normalize("NFD"), "fr.a"],
  ["отменить", "ru.a"],
  ["constructor", "__proto__"],
  ["it arrived damaged", "returns.md"],
  ["could you do this for me, please?", undefined],
  ["", undefined],
])("ranks first for %j: %s", (query, name) => {
  expect(search(query)[0]).toBe(name);
});

it("returns no more than the limit", () => {
  expect(search("order", 2)).toHaveLength(2);
});

it("finds the last of 2,000 functions whose descriptions share no words", () => {
  const ideographs = (seed) =>
    Array.from({ length: 660 }, (_, n) =>
      String.fromCharCode(0x4e00 + ((seed * 7919 + n * n * 31 + n * seed) % 20_000)),
    );
  const functions = Array.from({ length: 2000 }, (_, n) => fn(`g.f${n}`, ideographs(n).join("")));
  functions[1999].name = "g.rebootRouter";
  const large = createSearchIndex({
    apps: [],
    groups: [],
    functions,
    scenarios: [],
    scripts: true,
  });
  expect(large.search("reboot", 10)).toEqual([{ function: functions[1999] }]);
});

it("finds a request before or after a long pasted text", () => {
  const pasted = Array.from({ length: 5000 }, (_, n) => `z${n.toString(36)}q`).join(" ");
  expect(search(`Send a parcel: ${pasted}`)[0]).toBe("order.ship");
  expect(search(`${pasted} Send a parcel`)[0]).toBe("order.ship");
  expect(search("a".repeat(32_000))).toEqual([]);
});
