import { describe, expect, it } from "vitest";
import { calls, prepareStage } from "./support/stage.js";

const stage = prepareStage();
const prompt = (scene, index) => JSON.stringify(scene.model.requests[index].messages);

describe("registerNavigationFunction", () => {
  it("fills routes so that the browser stays on them", async () => {
    const cases = [
      ["/orders/:id", { id: "a/../b?c#d" }, "/orders/a%2F..%2Fb%3Fc%23d"],
      ["/:id", { id: "/other.test" }, "/%2Fother.test"],
      ["/:id", { id: "\\other.test" }, "/%5Cother.test"],
      ["/orders/:id", { id: "%2e%2e" }, "/orders/%252e%252e"],
      ["/orders/:id", { id: 0 }, "/orders/0"],
      ["/list/:page", { pageParam: 2 }, "/list/2"],
      ["/find?q=:q&sort=:sort", { q: "a&b=c" }, "/find?q=a%26b%3Dc"],
      ["/#/orders/:id?tab=:tab", { id: "é", tab: "x" }, "/#/orders/%C3%A9?tab=x"],
      ["/?app=1#/orders/:id?tab=:tab", { id: 1 }, "/?app=1#/orders/1"],
      ["/orders/:id", {}, "refused"],
      ["/orders/:id", { id: "" }, "refused"],
      ["/orders/:id", { id: ".." }, "refused"],
      ["/orders/:id/edit", { id: "." }, "refused"],
      ["/orders/:a:b", { a: ".", b: "." }, "refused"],
      ["/orders/:id#top", { id: ".." }, "refused"],
      ["/orders/:id?x=1#top", { id: ".." }, "refused"],
      ["/#/orders/:id", { id: ".." }, "refused"],
      ["/orders", { page: "elsewhere" }, "refused"],
    ];
    const { tab } = await stage([]);
    const reached = await tab.run(async (all) => {
      const results = [];
      for (const [path, values] of all) {
        client.registerNavigationFunction(
          (to) => history.pushState(null, "", to),
          [{ name: "it", path }],
        );
        const { status } = await client.callFunction("navigateToPage", { page: "it", ...values });
        results.push(status === "success" ? location.href.slice(origin.length) : "refused");
      }
      return results;
    }, cases);
    expect(reached).toEqual(cases.map(([, , expected]) => expected));
  });

  it.each([
    ["navigateToPage", { page: "orders" }],
    ["openOrders", {}],
  ])("gives a lazy view time to register after %s", async (name, args) => {
    const setUp = () => {
      const navigate = (path) => {
        history.pushState(null, "", path);
        setTimeout(() => {
          define("listOrders", () => "orders");
          client.setContext("page", { data: "The orders view" });
        }, 400);
      };
      client.registerNavigationFunction(navigate, [{ name: "orders", path: "/#/orders" }]);
      define("openOrders", () => navigate("/orders"));
    };
    const scene = await stage([calls([name, args]), calls("listOrders")], { setUp });
    await scene.tab.send("Go");
    await scene.completion();
    expect(prompt(scene, 1)).toContain("The orders view");
    expect(scene.results()[1]).toEqual({ status: "success", result: "orders" });
  });
});

it("shows page state at each step, and sets only valid values", async () => {
  const setUp = () => {
    let sort = "oldest";
    client.registerPageStateFunction([
      {
        name: "sort",
        description: "The order",
        schema: { type: "string", enum: ["oldest", "newest"] },
        get: () => `sorted by ${sort}`,
        set: (value) => {
          sort = value;
        },
      },
      { name: "total", description: "Read only", schema: { type: "number" }, get: () => 12 },
    ]);
  };
  const patches = [{ sort: "random" }, { total: 1 }, { sort: "newest" }];
  const scene = await stage([calls(...patches.map((patch) => ["setPageState", patch]))], { setUp });
  await scene.tab.send("Sort");
  await scene.completion();
  expect(scene.results().map(({ status }) => status)).toEqual(["error", "error", "success"]);
  expect(prompt(scene, 0)).toContain("sorted by oldest");
  expect(prompt(scene, 1)).toContain("sorted by newest");
});

it("goes on without a context that throws, and warns", async () => {
  const setUp = () => {
    client.setContext("cart", { data: () => Promise.reject(new Error("No cart")) });
    client.on("warning", ({ code }) => report("warning", { code }));
  };
  const scene = await stage([], { setUp });
  await scene.tab.send("Hi");
  await scene.completion();
  expect(prompt(scene, 0)).toContain("This is page a");
  expect(scene.reports("warning")).toMatchObject([{ code: "context_failed" }]);
});

it("tells the agent the user's date, time zone and language", async () => {
  const scene = await stage([], { context: { timezoneId: "Pacific/Auckland", locale: "de-CH" } });
  await scene.context.clock.setFixedTime("2027-03-04T23:30:00Z");
  await scene.tab.send("When?");
  await scene.completion();
  for (const fact of ["Friday, March 5, 2027", "12:30", "Pacific/Auckland", "de-CH"])
    expect(prompt(scene, 0)).toContain(fact);
});

describe("the handler timeout", () => {
  const options = () => ({ limits: { handlerMs: 300 } });

  it("fires the signal and tells the model, and the turn goes on", async () => {
    const scene = await stage([calls("hold", "search")], { options });
    await scene.tab.send("Go");
    await scene.completion();
    expect(scene.results()).toMatchObject([{ code: "timeout" }, { result: "found" }]);
    expect(scene.reports("abort")).toMatchObject([{ name: "hold", why: "TimeoutError" }]);
  });

  it("starts again with each progress report", async () => {
    const setUp = () => {
      window.seen = [];
      client.on("function:progress", ({ progress }) => seen.push(progress));
      define("slow", async (_, onProgress) => {
        for (const progress of [20, 40, 60, 80, 100]) {
          await new Promise((resolve) => setTimeout(resolve, 100));
          onProgress(progress);
        }
        return "finished";
      });
    };
    const scene = await stage([calls("slow")], { options, setUp });
    await scene.tab.send("Go");
    await scene.completion();
    expect(scene.results()).toMatchObject([{ status: "success", result: "finished" }]);
    expect(await scene.tab.run(() => seen)).toEqual([20, 40, 60, 80, 100]);
  });
});
