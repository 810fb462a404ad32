// An ordinary server-rendered app. Nothing in this file knows of the agent.
import { readdirSync, readFileSync } from "node:fs";
import { Hono } from "hono";
import { csrf } from "hono/csrf";
import { raw } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { DAYS, Diary, TIMES } from "./diary.js";
import * as pages from "./pages.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

const ARTICLES = readdirSync(new URL("help", import.meta.url)).map((file) => {
  const text = read(`help/${file}`);
  return { file, title: /<h1>(.*)<\/h1>/.exec(text)[1], body: raw(text) };
});

function readSlot({ day, time, people }) {
  const isSlot = DAYS.includes(day) && TIMES.includes(time) && Number(people) >= 1;
  return isSlot ? { day, time, people: Number(people) } : undefined;
}

export function createApp() {
  const diary = new Diary();
  const app = new Hono();
  const contentSecurityPolicy = { defaultSrc: ["'self'"], imgSrc: ["'self'", "blob:", "data:"] };
  app.use(secureHeaders({ contentSecurityPolicy, referrerPolicy: "same-origin" }), csrf());

  app.get("/", (c) => c.html(pages.home()));
  app.get("/rooms.css", (c) => c.body(read("rooms.css"), 200, { "content-type": "text/css" }));

  app.get("/rooms", (c) => {
    const slot = readSlot(c.req.query());
    return slot ? c.html(pages.freeRooms(slot, diary.freeRooms(slot))) : c.redirect("/");
  });

  app.post("/bookings", async (c) => {
    const form = await c.req.parseBody();
    const slot = readSlot(form);
    if (!slot) return c.redirect("/", 303);
    const free = diary.freeRooms(slot);
    const room = free.find(({ id }) => id === form.room);
    if (!room) return c.html(pages.freeRooms(slot, free, "That room has just been taken."), 409);
    const title = String(form.title ?? "").trim() || "Meeting";
    const { id } = diary.book({ ...slot, room, title, coffee: form.coffee === "on" });
    return c.redirect(`/bookings/${id}?new`, 303);
  });

  app.get("/bookings", (c) => c.html(pages.bookings(diary.bookings, "cancelled" in c.req.query())));

  app.get("/bookings/:id", (c) => {
    const booking = diary.find(c.req.param("id"));
    return booking ? c.html(pages.booking(booking, "new" in c.req.query())) : c.notFound();
  });

  app.post("/bookings/:id/cancel", (c) =>
    diary.cancel(c.req.param("id")) ? c.redirect("/bookings?cancelled", 303) : c.notFound(),
  );

  app.get("/report", (c) => c.html(pages.report("sent" in c.req.query())));
  app.post("/report", async (c) => {
    console.log("A problem was reported:", await c.req.parseBody());
    return c.redirect("/report?sent", 303);
  });

  app.get("/help", (c) => c.html(pages.help(ARTICLES)));
  for (const { file, title, body } of ARTICLES)
    app.get(`/help/${file}`, (c) => c.html(pages.layout(title, body)));

  app.notFound((c) => c.html(pages.notFound(), 404));
  return app;
}
