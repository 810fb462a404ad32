import { describe, expect, it } from "vitest";
import { createSearchIndex } from "./search-index.js";

/** Each language's descriptions, a query for each in the same order, and a message about none of them. */
const LANGUAGES = {
  German: [
    ["Zeigt eine Rechnung", "Storniert die Bestellung", "Verleiht ein Buch", "Ändert die Straße"],
    ["Rechnungen anzeigen", "Kannst du das bitte stornieren?", "Bücher", "meine Strassen"],
    "Erzähl mir eine Geschichte über die Liebe",
  ],
  French: [
    ["Annule une commande", "Affiche le journal", "Crée l'événement", "Télécharge un reçu"],
    ["Je veux annuler", "journaux", "evenements", "comment télécharger"],
    "Raconte-moi une histoire sur le soleil",
  ],
  Spanish: [
    ["Cancela un pedido", "Envía la notificación", "Cierra una cuenta", "Muestra el estado"],
    ["quiero cancelarlo", "notificar", "mis cuentas", "los estados"],
    "Dime un chiste sobre el sol",
  ],
  Portuguese: [
    ["Bloqueia um cartão", "Cancela uma encomenda", "Lista as notificações", "Atualiza o perfil"],
    ["meus cartões", "quero cancelar", "notificacao", "atualizar"],
    "Conte uma piada sobre um gato",
  ],
  Russian: [
    ["Показывает счёт клиента", "Отменяет подписку", "Создаёт новый заказ на товар"],
    ["мои счета", "отменить", "список заказов"],
    "Расскажи анекдот на ночь",
  ],
  Arabic: [
    ["يعرض الفاتورة", "إلغاء الطلب من المتجر", "تغيير بريد المستخدم", "يضيف مُنتَج"],
    ["أين فاتورتي", "والطلبات", "بالبريد", "المنتجات"],
    "أريد قصة من فضلك",
  ],
  Chinese: [
    ["查询我的订单", "修改用户密码", "为顾客下单"],
    ["订单在哪里", "忘记密码了", "帮我下单"],
    "我的猫呢",
  ],
  Japanese: [
    ["注文をキャンセルします", "請求書を表示します", "ごみを捨てます"],
    ["キャンセルしたい", "請求書を見せてください", "捨てる"],
    "歌います",
  ],
  Korean: [
    ["주문을 취소합니다", "책을 빌립니다", "상품을 추가합니다"],
    ["주문이 어디 있나요", "책은", "추가"],
    "노래합니다",
  ],
};

function indexOf(descriptions) {
  const functions = descriptions.map((description, id) => ({
    name: `app.f${id}`,
    description,
    parameters: { type: "object" },
  }));
  const index = createSearchIndex({ apps: [], groups: [], functions, scenarios: [] });
  return (message) => index.suggest(message, 10).map((hit) => hit.function.description);
}

const suggestAmongAll = indexOf(Object.values(LANGUAGES).flatMap(([descriptions]) => descriptions));

describe.each(Object.entries(LANGUAGES))("%s", (_, [descriptions, queries, unrelated]) => {
  const suggest = indexOf(descriptions);

  it.each(queries.map((query, id) => [query, descriptions[id]]))("%s finds %s", (query, found) => {
    expect(suggest(query)[0]).toBe(found);
    expect(suggestAmongAll(query)).toContain(found);
  });

  it("matches nothing by stop words and endings alone", () => {
    expect(suggest(unrelated)).toEqual([]);
  });
});

it("keeps English words that are stop words or stems elsewhere", () => {
  const suggest = indexOf(["Roll die", "Empties the bin", "EU AI rules", "Plans the party"]);
  expect(["die", "bin", "AI", "parts"].map(suggest)).toEqual([
    ["Roll die"],
    ["Empties the bin"],
    ["EU AI rules"],
    [],
  ]);
});

it("connects German's umlauts with ae, oe and ue", () => {
  const descriptions = ["Listet die überfälligen Posten", "Einen Kunden loeschen"];
  const suggest = indexOf(descriptions);
  expect(["ueberfaellig", "Bitte löschen"].flatMap(suggest)).toEqual(descriptions);
});

describe("German compounds", () => {
  const suggest = indexOf([
    "Storniert eine Kundenrechnung",
    "Ändert die Lieferadresse",
    "Sucht ein Kochbuch",
    "Zeigt den Vertrag",
    "Listet die Preise",
    "Vergibt eine Nummer",
  ]);

  it.each([
    ["Rechnung", "Storniert eine Kundenrechnung"],
    ["Wo sind meine Rechnungen?", "Storniert eine Kundenrechnung"],
    ["Kunde", "Storniert eine Kundenrechnung"],
    ["Adressen", "Ändert die Lieferadresse"],
    ["Bücher", "Sucht ein Kochbuch"],
    ["Mietverträge", "Zeigt den Vertrag"],
    ["Vertragslaufzeit", "Zeigt den Vertrag"],
    ["Einkaufspreis", "Listet die Preise"],
    ["Telefonnummern", "Vergibt eine Nummer"],
  ])("%s finds %s", (query, found) => {
    expect(suggest(query)).toEqual([found]);
  });

  it("takes no prefix for a part", () => {
    expect(suggest("tragen")).toEqual([]);
    expect(indexOf(["Zeigt eine Rechnung"])("Berechnung")).toEqual([]);
  });

  it("ranks the word itself above a compound, and a compound above its part", () => {
    const descriptions = ["Zeigt eine Kundenrechnung", "Zeigt eine Rechnung"];
    expect(indexOf(descriptions)("Kundenrechnung")).toEqual(descriptions);
    expect(indexOf(descriptions)("Rechnung")).toEqual(descriptions.toReversed());
  });

  it.each(["Resets the password", "Reset password"])("leaves English alone: %s", (description) => {
    const inEnglish = indexOf([description, "Open book"]);
    expect(["word", "notebook", "where is my notebook"].flatMap(inEnglish)).toEqual([]);
  });
});
