-- Everything stored has one owner. What was stored before belongs to campaign 0.
CREATE TABLE campaigns (
    campaign bigint PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    -- Raised by every change to its settings, members or webhooks. An append checks it.
    revision bigint NOT NULL DEFAULT 0,
    -- Raised by every write that is no append.
    edits bigint NOT NULL DEFAULT 0,
    -- The number of its latest notice.
    noticed bigint NOT NULL DEFAULT 0,
    body bytea NOT NULL
);
INSERT INTO campaigns (campaign, id, body) VALUES (0, 'default', '{"name":"Default"}');

ALTER TABLE encounters
    ADD campaign bigint NOT NULL DEFAULT 0,
    -- The version that last set its status, until a notice has told of its end. Then 0.
    ADD unsettled bigint NOT NULL DEFAULT 1,
    -- The version at which it ended, until its party has been saved. Otherwise 0.
    ADD unsaved bigint NOT NULL DEFAULT 0,
    DROP CONSTRAINT encounters_ruleset_id_key,
    ADD UNIQUE (campaign, ruleset, id);
UPDATE encounters SET unsettled = 0 WHERE status = 'ended';
DROP INDEX encounters_by_ruleset, encounters_by_status, encounters_by_both;
CREATE INDEX encounters_by_campaign ON encounters (campaign, encounter);
CREATE INDEX encounters_by_ruleset ON encounters (campaign, ruleset, encounter);
CREATE INDEX encounters_by_status ON encounters (campaign, status, encounter);
CREATE INDEX encounters_by_both ON encounters (campaign, ruleset, status, encounter);
CREATE INDEX encounters_unsettled ON encounters (campaign, encounter) WHERE unsettled > 0;
CREATE INDEX encounters_unsaved ON encounters (campaign, encounter) WHERE unsaved > 0;

-- Whom the fight waits for after this entry. Older entries get it when it is first needed.
ALTER TABLE entries ADD standing bytea;

-- For a GM's token: the hash of the token of the member that made it.
ALTER TABLE tokens ADD member bytea;
CREATE INDEX tokens_by_member ON tokens (member) WHERE member IS NOT NULL;

ALTER TABLE characters
    ADD campaign bigint NOT NULL DEFAULT 0,
    DROP CONSTRAINT characters_pkey,
    ADD PRIMARY KEY (campaign, ruleset, id);

ALTER TABLE receipts ADD campaign bigint NOT NULL DEFAULT 0;
CREATE INDEX receipts_by_campaign ON receipts (campaign) WHERE campaign > 0;

-- Each fight's latest notice. Appends do not write here: whoever reads a feed brings it up to date.
CREATE TABLE notices (
    encounter bigint PRIMARY KEY,
    campaign bigint NOT NULL,
    number bigint NOT NULL,
    ruleset text NOT NULL,
    id text NOT NULL,
    status text NOT NULL,
    version bigint NOT NULL,
    standing bytea NOT NULL,
    -- When the encounter was deleted, or 0.
    deleted bigint NOT NULL DEFAULT 0
);
CREATE INDEX notices_in_order ON notices (campaign, number);
CREATE INDEX notices_of_the_deleted ON notices (deleted) WHERE deleted > 0;

CREATE TABLE webhooks (
    webhook bigint PRIMARY KEY,
    campaign bigint NOT NULL,
    body bytea NOT NULL,
    -- Raised by each step of delivery, so that of two servers one takes it.
    step bigint NOT NULL DEFAULT 0,
    -- The number of the last notice that it has taken up.
    noticed bigint NOT NULL,
    -- Until when a server is sending.
    held bigint NOT NULL DEFAULT 0,
    -- When it may next be tried.
    due bigint NOT NULL DEFAULT 0,
    disabled bigint NOT NULL DEFAULT 0,
    -- Messages that have yet to arrive.
    outbox bytea,
    deliveries bytea
);
CREATE INDEX webhooks_by_campaign ON webhooks (campaign);

-- How much of each fight a webhook has been told.
CREATE TABLE bookmarks (
    webhook bigint NOT NULL,
    encounter bigint NOT NULL,
    version bigint NOT NULL,
    PRIMARY KEY (webhook, encounter)
);
