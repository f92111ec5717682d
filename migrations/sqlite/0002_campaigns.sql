-- The same tables as on Postgres, where they are explained. SQLite changes a key by copying its table.
CREATE TABLE campaigns (
    campaign INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL DEFAULT 0,
    edits INTEGER NOT NULL DEFAULT 0,
    noticed INTEGER NOT NULL DEFAULT 0,
    body BLOB NOT NULL
) STRICT;
INSERT INTO campaigns (campaign, id, body) VALUES (0, 'default', CAST('{"name":"Default"}' AS BLOB));

ALTER TABLE encounters RENAME TO old_encounters;
CREATE TABLE encounters (
    encounter INTEGER PRIMARY KEY,
    ruleset TEXT NOT NULL,
    id TEXT NOT NULL,
    seed BLOB NOT NULL,
    seats INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL,
    card BLOB NOT NULL,
    campaign INTEGER NOT NULL DEFAULT 0,
    unsettled INTEGER NOT NULL DEFAULT 1,
    unsaved INTEGER NOT NULL DEFAULT 0,
    UNIQUE (campaign, ruleset, id)
) STRICT;
INSERT INTO encounters SELECT *, 0, status <> 'ended', 0 FROM old_encounters;
DROP TABLE old_encounters;
CREATE INDEX encounters_by_campaign ON encounters (campaign, encounter);
CREATE INDEX encounters_by_ruleset ON encounters (campaign, ruleset, encounter);
CREATE INDEX encounters_by_status ON encounters (campaign, status, encounter);
CREATE INDEX encounters_by_both ON encounters (campaign, ruleset, status, encounter);
CREATE INDEX encounters_unsettled ON encounters (campaign, encounter) WHERE unsettled > 0;
CREATE INDEX encounters_unsaved ON encounters (campaign, encounter) WHERE unsaved > 0;

ALTER TABLE entries ADD standing BLOB;

ALTER TABLE tokens ADD member BLOB;
CREATE INDEX tokens_by_member ON tokens (member) WHERE member IS NOT NULL;

ALTER TABLE characters RENAME TO old_characters;
CREATE TABLE characters (
    ruleset TEXT NOT NULL,
    id TEXT NOT NULL,
    body BLOB NOT NULL,
    campaign INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (campaign, ruleset, id)
) STRICT;
INSERT INTO characters SELECT *, 0 FROM old_characters;
DROP TABLE old_characters;

ALTER TABLE receipts ADD campaign INTEGER NOT NULL DEFAULT 0;
CREATE INDEX receipts_by_campaign ON receipts (campaign) WHERE campaign > 0;

CREATE TABLE notices (
    encounter INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL,
    number INTEGER NOT NULL,
    ruleset TEXT NOT NULL,
    id TEXT NOT NULL,
    status TEXT NOT NULL,
    version INTEGER NOT NULL,
    standing BLOB NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX notices_in_order ON notices (campaign, number);
CREATE INDEX notices_of_the_deleted ON notices (deleted) WHERE deleted > 0;

CREATE TABLE webhooks (
    webhook INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL,
    body BLOB NOT NULL,
    step INTEGER NOT NULL DEFAULT 0,
    noticed INTEGER NOT NULL,
    held INTEGER NOT NULL DEFAULT 0,
    due INTEGER NOT NULL DEFAULT 0,
    disabled INTEGER NOT NULL DEFAULT 0,
    outbox BLOB,
    deliveries BLOB
) STRICT;
CREATE INDEX webhooks_by_campaign ON webhooks (campaign);

CREATE TABLE bookmarks (
    webhook INTEGER NOT NULL,
    encounter INTEGER NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (webhook, encounter)
) STRICT;
