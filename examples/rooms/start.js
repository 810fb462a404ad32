import { once } from "node:events";
import { serveRooms } from "./serve-rooms.js";

const rooms = await serveRooms({ port: Number(process.env.PORT || 4301) });
console.log(`The rooms are at ${rooms.url}`);
rooms.agent.prepareModel().catch((error) => console.error(error.message));

await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
await rooms.close();
// The model may still be downloading.
process.exit();
