export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
export const TIMES = ["09:00", "10:00", "11:00", "13:00", "14:00", "15:00", "16:00"];

export const ROOMS = [
  { id: "nook", name: "The Nook", seats: 3, floor: "First floor", has: "Whiteboard" },
  {
    id: "library",
    name: "The Library",
    seats: 6,
    floor: "Second floor",
    has: "Screen, whiteboard",
  },
  { id: "loft", name: "The Loft", seats: 10, floor: "Top floor", has: "Video calls, terrace" },
  {
    id: "hall",
    name: "The Hall",
    seats: 30,
    floor: "Ground floor",
    has: "Projector, hearing loop",
  },
];

/** This week's bookings, in memory. */
export class Diary {
  #bookings = new Map();
  #lastId = 100;

  constructor() {
    this.book({ room: ROOMS[2], day: "Tuesday", time: "10:00", title: "Sprint planning" });
    this.book({ room: ROOMS[3], day: "Friday", time: "16:00", title: "Show and tell" });
  }

  get bookings() {
    return [...this.#bookings.values()];
  }

  find(id) {
    return this.#bookings.get(Number(id));
  }

  freeRooms({ day, time, people = 1 }) {
    const taken = this.bookings.filter((booking) => booking.day === day && booking.time === time);
    return ROOMS.filter((room) => room.seats >= people && !taken.some((it) => it.room === room));
  }

  book(details) {
    const booking = { ...details, id: ++this.#lastId };
    this.#bookings.set(booking.id, booking);
    return booking;
  }

  cancel(id) {
    return this.#bookings.delete(Number(id));
  }
}
