import { randomBytes, randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { png } from "../support/sample-files.js";
import { byHeader, signedInAs, startAgent } from "./agents.js";
import { connect, followUp, opening, withFiles } from "./api.js";
import { describeStores } from "./stores.js";

const DAY = 86_400_000;

const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());

/** The ids of the stored files. It also checks that no bytes are left of any other. */
async function storedIds(query) {
  const rows = await query(
    "select id from pagehand_files union select file_id from pagehand_file_chunks",
  );
  return rows.map(({ id }) => id).sort();
}

const idsOf = (...files) => files.map(({ id }) => id).sort();

/** A conversation with an attachment and a file in a result. */
async function converseWithFiles(user) {
  const start = opening("ping");
  const attached = (await user.upload("attached")).file;
  const returned = (await user.upload("returned", { for: "result" })).file;
  await user.turn(withFiles(start, attached));
  const outcome = { status: "success", result: returned, files: [returned] };
  await user.turn({ ...start.ids, results: { [`${start.turnId}_0`]: outcome } });
  return { ...start, files: [attached, returned] };
}

describeStores((create) => {
  test("a file comes back byte for byte from another server, and its turn holds none of it", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database }));
    const bytes = Buffer.concat([png(), randomBytes(1_300_000)]);
    const { file } = await user.upload(bytes, { name: "scan.png" });
    const start = withFiles(opening(""), file);
    await user.turn(start);

    const elsewhere = user.via(startAgent({ database }));
    expect((await bytesOf(await elsewhere.download(file))).equals(bytes)).toBe(true);
    expect((await elsewhere.read(start)).turns[0].files).toEqual([
      { type: "file", id: file.id, name: "scan.png", mediaType: "image/png", size: bytes.length },
    ]);
    expect((await elsewhere.list())[0].title).toBe("scan.png");
    expect(JSON.stringify(await query("select * from pagehand_turns")).length).toBeLessThan(5_000);
  });

  test("an upload can be repeated, even at the same time, but its id takes no other file", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database }));
    const id = randomUUID();
    const copies = await Promise.all([1, 2, 3].map(() => user.upload("one", { id })));
    expect(copies.map(({ file }) => file?.id)).toEqual([id, id, id]);
    expect((await user.upload("two", { id })).error.code).toBe("file_id_taken");
    expect(await storedIds(query)).toEqual([id]);
  });

  test("nobody else can read, attach, return or delete a file, or learn that it exists", async () => {
    const agent = startAgent({ database: (await create()).database, authenticate: byHeader });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
    const { file } = await ann.upload("Ann's", { name: "private.txt" });

    expect((await bob.download(file)).status).toBe(404);
    expect((await bob.turn(withFiles(opening(), file))).error.code).toBe("file_not_found");
    const start = opening("ping");
    await bob.turn(start);
    const results = { [`${start.turnId}_0`]: { status: "success", files: [file] } };
    await bob.turn({ ...start.ids, results });
    expect((await bob.read(start)).turns[0].steps[0].calls[0].outcome.files).toEqual([]);
    await bob.ask("DELETE", `/files/${file.id}`);
    expect((await bob.upload("Bob's", { id: file.id })).status).toBe(200);
    expect(await (await ann.download(file)).text()).toBe("Ann's");
  });

  test("files go with their conversation, and until then can't be deleted or taken by another", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database }));
    const [gone, kept] = [await converseWithFiles(user), await converseWithFiles(user)];
    await user.ask("DELETE", `/files/${kept.files[0].id}`);
    expect((await user.turn(withFiles(followUp(kept), gone.files[0]))).status).toBe(404);
    await user.remove(gone);
    expect(await storedIds(query)).toEqual(idsOf(...kept.files));
  });

  test("files go with their user, sent or not", async () => {
    const { database, query } = await create();
    const agent = startAgent({ database, authenticate: byHeader });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
    const kept = await converseWithFiles(bob);
    await converseWithFiles(ann);
    await ann.upload("never sent");
    await agent.deleteUser("ann");
    expect(await storedIds(query)).toEqual(idsOf(...kept.files));
  });

  test("the sweep takes the files of idle conversations, and those unsent for a day", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database }));
    const [idle, active] = [await converseWithFiles(user), await converseWithFiles(user)];
    for (let count = 0; count < 12; count++) await user.upload("forgotten");
    await query(`update pagehand_files set created_at = ${Date.now() - 2 * DAY}`);
    await query(
      `update pagehand_conversations set updated_at = ${Date.now() - 31 * DAY} where id = '${idle.conversationId}'`,
    );
    const draft = (await user.upload("in a draft")).file;

    startAgent({ database, retentionDays: 30, limits: { leaseMs: 1_000 } });
    await expect.poll(() => storedIds(query)).toEqual(idsOf(draft, ...active.files));
  });

  test("files count against their owner's quota, also when they come together", async () => {
    const { database, query } = await create();
    const limits = { storedBytesPerDayPerUser: 100_000 };
    const agent = startAgent({ database, limits, authenticate: byHeader });
    const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
    const uploads = await Promise.all([1, 2, 3].map(() => ann.upload("x".repeat(40_000))));
    expect(uploads.map(({ status }) => status).sort()).toEqual([200, 200, 429]);
    expect(await storedIds(query)).toHaveLength(2);
    expect((await ann.upload("small")).status).toBe(200);
    expect((await bob.upload("x".repeat(40_000))).status).toBe(200);
  });
});

test.each([
  ["text/html", "page.html", "<script>alert(1)</script>"],
  ["image/svg+xml", "logo.svg", '<svg onload="alert(1)"/>'],
  ["image/png", 'a"\r\nset-cookie: b=€\u202e.png', "<html>"],
])("a file of the type %s is never served as a page", async (type, name, content) => {
  const user = connect(startAgent());
  const { file } = await user.upload(content, { type, name, for: "result" });
  expect(file.mediaType).not.toBe("image/png");
  const response = await user.download(file);
  expect(await response.text()).toBe(content);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": expect.stringMatching(/^attachment;[ -~]+$/),
    "content-security-policy": expect.stringContaining("sandbox"),
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  });
});

describe("the limits", () => {
  const TEN_MB = 10 * 2 ** 20;

  test("take 10 MB, and stop reading a file as soon as it is larger", async () => {
    const user = connect(startAgent());
    expect((await user.upload("x".repeat(TEN_MB))).file.size).toBe(TEN_MB);
    let sent = 0;
    const endless = new ReadableStream({
      pull(controller) {
        sent += 2 ** 16;
        controller.enqueue(Buffer.alloc(2 ** 16, "x"));
      },
    });
    expect(await user.upload(endless, { name: "log.txt" })).toMatchObject({
      status: 413,
      error: { code: "file_too_large", message: '"log.txt" is too large. The limit is 10 MB.' },
    });
    expect(sent).toBeLessThan(TEN_MB * 1.1);
  });

  test("refuse a file by its declared size, with none of it sent", async () => {
    const user = connect(startAgent(), { headers: { "content-length": String(TEN_MB + 1) } });
    expect((await user.upload(new ReadableStream())).error.code).toBe("file_too_large");
  });

  test("take 10 files a message, and keep the files of a message with more", async () => {
    const user = connect(startAgent());
    const files = [];
    while (files.length < 11) files.push((await user.upload("x")).file);
    expect((await user.turn(withFiles(opening(), ...files))).error.code).toBe("too_many_files");
    expect((await user.turn(withFiles(opening(), ...files.slice(1)))).turn.files).toHaveLength(10);
  });
});
