import { expect, test } from "vitest";
import { folderOf, startLibrarian } from "../help/help-scene.js";

test("the local embedding model finds a page that shares no word with the question", async () => {
  const { server, search, logged } = startLibrarian({
    embeddings: "local",
    limits: { embeddingMs: 60_000 },
    knowledge: folderOf({
      "a.md": "Refunds are paid within five days.",
      "b.md": "Reset your password from the sign-in screen.",
      "c.md": "Parcels are delivered by courier.",
    }),
  });
  await server.prepareModel();
  expect((await search("get my money back"))[0].path).toBe("/help/a.md");
  expect((await search("I can't log on to my account"))[0].path).toBe("/help/b.md");
  expect((await search("who ships the package"))[0].path).toBe("/help/c.md");
  expect(logged).toEqual([]);
});
