// All that the agent needs is here: the tag in the layout, and the `tool…` attributes of the forms.
import { html } from "hono/html";
import { DAYS, ROOMS, TIMES } from "./diary.js";

export const layout = (title, content) => html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Millhouse rooms</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="/rooms.css">
  <script type="module" src="/agent/pagehand.js"></script>
</head>
<body>
  <header>
    <a class="brand" href="/">Millhouse</a>
    <nav>
      <a href="/">Find a room</a>
      <a href="/bookings">Bookings</a>
      <a href="/report">Report a problem</a>
      <a href="/help">Help</a>
    </nav>
  </header>
  <main>${content}</main>
  <rtc-agent forms page-control app-label="Front desk"
    suggestions="Book a room for six on Thursday at 2|How late can I cancel?"></rtc-agent>
</body>
</html>`;

const options = (texts) => texts.map((text) => html`<option>${text}</option>`);
const notice = (text) => html`<p class="notice" role="status">${text}</p>`;
const facts = ({ seats, floor, has }) => `${seats} seats · ${floor} · ${has}`;

export const home = () =>
  layout(
    "Find a room",
    html`
    <h1>Find a room</h1>
    <p class="lead">Book any of our four rooms for an hour this week.</p>
    <form class="card row" action="/rooms" toolautosubmit toolname="findRooms"
      tooldescription="Shows the rooms that are free for an hour this week, ready to be booked.">
      <label>Day <select name="day" required>${options(DAYS)}</select></label>
      <label>Time <select name="time" required>${options(TIMES)}</select></label>
      <label>People <input name="people" type="number" min="1" max="30" value="2" required></label>
      <button>Search</button>
    </form>
    <ul class="rooms">
      ${ROOMS.map((room) => html`<li class="card ${room.id}"><b>${room.name}</b> <small>${facts(room)}</small></li>`)}
    </ul>`,
  );

const bookingForm = ({ day, time, people }, rooms) => html`
  <form class="card" method="post" action="/bookings" toolautosubmit toolname="bookRoom"
    tooldescription="Books one of the free rooms for ${day} at ${time}.">
    <input type="hidden" name="day" value="${day}">
    <input type="hidden" name="time" value="${time}">
    <input type="hidden" name="people" value="${people}">
    <fieldset>
      <legend>Room</legend>
      ${rooms.map(
        (room) => html`
        <label class="choice">
          <input type="radio" name="room" value="${room.id}" required>
          <span><b>${room.name}</b> <small>${facts(room)}</small></span>
        </label>`,
      )}
    </fieldset>
    <label>What is the meeting? <input name="title" maxlength="60" required></label>
    <label class="tick"><input type="checkbox" name="coffee"> Bring coffee and tea</label>
    <button>Book</button>
  </form>`;

export const freeRooms = (slot, rooms, problem) =>
  layout(
    "Free rooms",
    html`
    ${problem && html`<p class="notice problem" role="alert">${problem}</p>`}
    <h1>${slot.day} at ${slot.time}</h1>
    <p class="lead">Free rooms for ${slot.people}: ${rooms.length}. <a href="/">Search again</a></p>
    ${rooms.length > 0 && bookingForm(slot, rooms)}`,
  );

export const booking = ({ id, title, room, day, time, coffee }, isNew) =>
  layout(
    title,
    html`
    ${isNew && notice(`Booked. Your booking number is ${id}.`)}
    <h1>${title}</h1>
    <table class="card">
      <tr><th scope="row">Room</th><td>${room.name} <small>${facts(room)}</small></td></tr>
      <tr><th scope="row">When</th><td>${day} at ${time}, for an hour</td></tr>
      <tr><th scope="row">Coffee and tea</th><td>${coffee ? "Yes" : "No"}</td></tr>
    </table>
    <form method="post" action="/bookings/${id}/cancel" data-agent="confirm" toolautosubmit
      toolname="cancelBooking" tooldescription="Cancels booking ${id}, on ${day} at ${time}.">
      <button class="quiet">Cancel this booking</button>
    </form>`,
  );

export const bookings = (all, hasCancelled) =>
  layout(
    "Bookings",
    html`
    ${hasCancelled && notice("The booking was cancelled.")}
    <h1>This week's bookings</h1>
    <table class="card">
      <tr><th>Meeting</th><th>Room</th><th>When</th></tr>
      ${all.map(
        ({ id, title, room, day, time }) => html`
        <tr><td><a href="/bookings/${id}">${title}</a></td><td>${room.name}</td><td>${day} at ${time}</td></tr>`,
      )}
    </table>`,
  );

// With no `toolautosubmit`, the agent only fills this one in.
export const report = (wasSent) =>
  layout(
    "Report a problem",
    html`
    ${wasSent && notice("Thank you. We'll look at it today.")}
    <h1>Report a problem</h1>
    <form class="card" method="post" toolname="reportProblem"
      tooldescription="Tells the caretaker of a problem in a room.">
      <label>Room <select name="room">${options(ROOMS.map(({ name }) => name))}</select></label>
      <label>What is wrong? <textarea name="problem" rows="3" required></textarea></label>
      <label class="tick"><input type="checkbox" name="urgent"> The room can't be used</label>
      <button>Send report</button>
    </form>`,
  );

export const help = (articles) =>
  layout(
    "Help",
    html`
    <h1>Help</h1>
    <ul>${articles.map(({ file, title }) => html`<li><a href="/help/${file}">${title}</a></li>`)}</ul>`,
  );

export const notFound = () => layout("Not found", html`<h1>There is no such page</h1>`);
