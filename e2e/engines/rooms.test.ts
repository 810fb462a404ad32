import { call, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { serveRooms } from "../../examples/rooms/serve-rooms.js";
import { describeEngines } from "../support/engines/describe-engines.js";

const part = (name) => `[part~="${name}"]`;

describeEngines((browser) => {
  test("in an app with only the tag, one message submits two forms and reports what the last page says", async () => {
    const model = scriptedModel([
      call("findRooms", { day: "Thursday", time: "14:00", people: 6 }),
      call("bookRoom", { room: "library", title: "Design review", coffee: true }),
      ({ results }) => /Your booking number is \d+\./.exec(JSON.stringify(results))?.[0] ?? "Lost.",
    ]);
    const rooms = await serveRooms({ model, database: ":memory:" });
    onTestFinished(rooms.close);
    const tab = await browser.open(rooms.url);
    await tab.click(part("launcher"));
    await expect.poll(() => tab.texts(`${part("input")}:focus`)).toHaveLength(1);
    await tab.type("book a room");
    await tab.press("Enter");

    await tab.until(() => location.pathname === "/bookings/103");
    await expect
      .poll(() => tab.texts(`${part("assistant-message")} p`))
      .toContain("Your booking number is 103.");
    expect(await tab.texts(`${part("call")} .state`)).toEqual(["Submitted", "Submitted"]);
    expect((await tab.texts("main")).join()).toMatch(
      /Design review.*The Library.*Thursday at 14:00.*Yes/s,
    );
    expect(JSON.stringify(model.requests[1].results)).toContain("Free rooms for 6: 3.");
    const diary = await (await fetch(`${rooms.url}/bookings`)).text();
    expect(diary.match(/Design review/g)).toHaveLength(1);
  });
});
