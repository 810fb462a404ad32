import { expect, test } from "vitest";
import { inEachRuntime } from "./runtimes.js";

const DATE = "new Date(Date.UTC(2024, 0, 15, 3, 4, 5))";

inEachRuntime((run) => {
  test("locales and the user's time zone are respected", async () => {
    const cases = [
      [
        `(1234.5).toLocaleString("de-DE", { style: "currency", currency: "EUR" })`,
        "1.234,50\u00A0€",
      ],
      [`(10n ** 18n + 1n).toLocaleString("en-US")`, "1,000,000,000,000,000,001"],
      [`[1000.5, 2].toLocaleString("de")`, "1.000,5,2"],
      [`${DATE}.toLocaleDateString("fr-FR", { dateStyle: "long" })`, "14 janvier 2024"],
      [`${DATE}.toLocaleTimeString("en-GB", { timeZone: "Asia/Tokyo" })`, "12:04:05"],
      [`new Date(NaN).toLocaleString()`, "Invalid Date"],
      [`new Intl.DateTimeFormat("en-GB").format(${DATE})`, "14/01/2024"],
      ["Intl.DateTimeFormat().resolvedOptions().timeZone", "America/New_York"],
      [`[1000, NaN].map(new Intl.NumberFormat("en-US").format)`, ["1,000", "NaN"]],
      [`["z", "ä", "a"].sort(new Intl.Collator("sv").compare)`, ["a", "z", "ä"]],
      [
        `["a10", "a2"].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }))`,
        ["a2", "a10"],
      ],
      [`"i".toLocaleUpperCase("tr")`, "İ"],
      [`new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "day")`, "yesterday"],
      [`new Intl.ListFormat("en").format(new Set(["a", "b"]))`, "a and b"],
      [`new Intl.PluralRules("ru").select(3)`, "few"],
      [`new Intl.DisplayNames("en", { type: "region" }).of("DE")`, "Germany"],
      [`[...new Intl.Segmenter().segment("a👍🏽")].map((part) => part.segment)`, ["a", "👍🏽"]],
      [`${DATE}.getHours()`, 22],
      // The hours after a clock change, where QuickJS alone is an hour out.
      ["new Date(2024, 2, 10, 3, 30)", "2024-03-10T07:30:00.000Z"],
      [`new Date("2024-11-03T03:30")`, "2024-11-03T08:30:00.000Z"],
      ["new Date(new Date(2024, 2, 10).setHours(4))", "2024-03-10T08:00:00.000Z"],
      [`new Date("2024-03-10") instanceof Date && new Date().constructor === Date`, true],
    ];
    const { result, error } = await run(`return [${cases.map(([source]) => source)}]`);
    expect(error).toBeUndefined();
    expect(result).toEqual(cases.map(([, expected]) => expected));
  });

  test("the pure globals behave as the platform's own", async () => {
    const source = `
      const nameOf = (work) => { try { work() } catch (error) { return error.name } };
      const url = new URL("../b c?x=1&x=2#top", "https://bücher.example/a/d/");
      url.searchParams.append("q", "é &");
      url.searchParams.set("x", 3);
      url.port = 8080;
      const params = new URLSearchParams({ b: 1, a: "x y" });
      params.sort();
      params.delete("b");
      const original = { date: new Date(5), map: new Map([[1, new Set([2])]]) };
      original.self = original;
      const copy = structuredClone(original);
      const order = [];
      clearTimeout(setTimeout(() => order.push("cleared")));
      setTimeout(() => { order.push(1); Promise.resolve().then(() => order.push(2)) });
      await new Promise((wake) => setTimeout((value) => wake(order.push(value)), 20, 3));
      return [
        url.href, url.origin, [...url.searchParams], String(params), params.size, URL.canParse("no"),
        [...new TextEncoder().encode("é😀\\uD83D")],
        new TextDecoder().decode(new Uint8Array([0, 195, 169, 255]).subarray(1)),
        btoa("é"), atob("6Q=="), order,
        copy !== original, copy.self === copy, copy.date.getTime(), [...copy.map.get(1)],
        /^[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$/.test(crypto.randomUUID()),
        new Set(crypto.getRandomValues(new Uint32Array(3))).size,
        nameOf(() => new URL("no")), nameOf(() => atob("*")), nameOf(() => new Intl.NumberFormat("no_no")),
      ]`;
    const AsyncFunction = (async () => {}).constructor;
    const { result, error } = await run(source);
    expect(error).toBeUndefined();
    expect(result).toEqual(await AsyncFunction(source)());
  });

  test("console output is readable", async () => {
    const { logs } = await run(`const a = { n: [1, "x"], m: new Map([["k", 2n]]) }; a.a = a;
      console.log("%s of", 3, a, undefined, new Date(0)); console.error(new TypeError("no"))`);
    expect(logs).toEqual([
      '3 of {"n":[1,"x"],"m":Map{"k":2},"a":[Circular]} undefined "1970-01-01T00:00:00.000Z"',
      "[error] TypeError: no",
    ]);
  });

  test("nothing of the page, the worker or Node is there", async () => {
    const names = [
      "window",
      "self",
      "document",
      "fetch",
      "XMLHttpRequest",
      "WebSocket",
      "indexedDB",
      "localStorage",
      "caches",
      "navigator",
      "location",
      "postMessage",
      "importScripts",
      "Worker",
      "WebAssembly",
      "process",
      "require",
      "probe",
      "guest",
    ];
    const { result } = await run(`
      const roots = [globalThis, ...[console.log, Intl.NumberFormat, URL, atob, rtcAgent.echo.bind].map(
        (bridged) => bridged.constructor("return globalThis")())];
      return ${JSON.stringify([...names, "JSON"])}.filter((name) => roots.some((root) => name in root))`);
    expect(result).toEqual(["JSON"]);
  });

  test("nothing is left over for the next script", async () => {
    await run("globalThis.kept = 1; Array.prototype.kept = 1");
    expect((await run("return [typeof kept, typeof [].kept]")).result).toEqual([
      "undefined",
      "undefined",
    ]);
  });
});
