-- A database as schema 1 wrote it, in SQL that both stores take. Every release must open it, so it
-- never changes. Its deadlines were moved far ahead.
create table pagehand_schema (version integer not null);
create table pagehand_conversations (
  id text primary key, owner text not null, title text not null,
  created_at bigint not null, updated_at bigint not null);
create index pagehand_conversations_by_owner on pagehand_conversations (owner, updated_at);
create index pagehand_conversations_by_age on pagehand_conversations (updated_at);
create table pagehand_turns (
  id text primary key,
  conversation_id text not null references pagehand_conversations (id) on delete cascade,
  position integer not null, revision integer not null, lease integer, due_at bigint,
  draft text, document text not null,
  unique (conversation_id, position));
create index pagehand_turns_by_due on pagehand_turns (due_at) where due_at is not null;
create table pagehand_catalogs (hash text primary key, document text not null);
create table pagehand_catalog_keys (
  owner text not null, key text not null, hash text not null, used_at bigint not null,
  primary key (owner, key));
create index pagehand_catalog_keys_by_hash on pagehand_catalog_keys (hash);
create index pagehand_catalog_keys_by_age on pagehand_catalog_keys (used_at);
create table pagehand_counters (key text primary key, value bigint not null, expires_at bigint not null);
insert into pagehand_schema values (1);
insert into pagehand_conversations values ('6d7855a8-976c-4ccf-9d4b-1619486a7ccd', 'b7b15a392649eaf59c97b8faa340708235b8b867f5687599db78003ec12ca43d', '"Hello"', 1798715090971, 1798715091025);
insert into pagehand_turns values ('03f28f19-267c-436e-98d1-866158f29eea', '6d7855a8-976c-4ccf-9d4b-1619486a7ccd', 0, 1, null, null, null, '{"id":"03f28f19-267c-436e-98d1-866158f29eea","conversationId":"6d7855a8-976c-4ccf-9d4b-1619486a7ccd","owner":"b7b15a392649eaf59c97b8faa340708235b8b867f5687599db78003ec12ca43d","account":"b7b15a392649eaf59c97b8faa340708235b8b867f5687599db78003ec12ca43d","createdAt":1798715090966,"revision":1,"status":"DONE","lease":0,"attempt":1,"takeovers":0,"text":"Hello","preface":"<page>\nNow: Thu, 31 Dec 2026 11:04:50 GMT\n</page>","setup":{"page":"12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d","server":""},"page":{"journal":"journal","context":{},"reviews":"required","catalog":"12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d"},"told":{"catalog":"12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d","context":"44136fa355b3678a"},"usage":{"inputTokens":491,"cachedInputTokens":0,"outputTokens":10},"warnings":[],"position":0,"window":{"first":0,"epoch":0},"steps":[{"parts":[{"type":"text","text":"Hi."}],"calls":[],"prefix":"320e3098beecb6d0","at":1798715090993}]}');
insert into pagehand_turns values ('11d1903e-a95c-4c9e-97f6-19ae8837d4b3', '6d7855a8-976c-4ccf-9d4b-1619486a7ccd', 1, 1, null, 4102444800000000, null, '{"id":"11d1903e-a95c-4c9e-97f6-19ae8837d4b3","conversationId":"6d7855a8-976c-4ccf-9d4b-1619486a7ccd","owner":"b7b15a392649eaf59c97b8faa340708235b8b867f5687599db78003ec12ca43d","user":{"id":"ann"},"account":"b7b15a392649eaf59c97b8faa340708235b8b867f5687599db78003ec12ca43d","createdAt":1798715091024,"revision":1,"status":"WAITING","lease":0,"attempt":1,"takeovers":0,"text":"ping","preface":"<page>\nNow: Thu, 31 Dec 2026 11:04:51 GMT\n</page>","setup":{"page":"12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d","server":""},"page":{"journal":"journal","context":{},"reviews":"required","catalog":"12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d"},"told":{"catalog":"12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d","context":"44136fa355b3678a"},"steps":[{"parts":[{"type":"call","name":"ping","arguments":{},"id":"c00010000"}],"calls":[{"id":"11d1903e-a95c-4c9e-97f6-19ae8837d4b3_0","name":"ping","arguments":{},"runsOn":"page","state":"pending","journal":"journal"}],"prefix":"320e3098beecb6d0","at":1798715091040}],"usage":{"inputTokens":520,"cachedInputTokens":0,"outputTokens":16},"warnings":[],"position":1,"window":{"first":0,"epoch":0}}');
insert into pagehand_catalogs values ('12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d', '{"apps":[],"groups":[],"functions":[{"name":"ping","description":"Pings.","parameters":{"type":"object"}}],"scenarios":[],"scripts":false}');
insert into pagehand_catalog_keys values ('b7b15a392649eaf59c97b8faa340708235b8b867f5687599db78003ec12ca43d', 'page', '12a4bb3a20f2e2f86af5c92792e978d88077cc42a91754bb77bd353bfb32f70d', 4102444800000000);
