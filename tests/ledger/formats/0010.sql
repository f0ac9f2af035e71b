BEGIN TRANSACTION;
CREATE TABLE account (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT,
    CONSTRAINT account_name UNIQUE (name_key),
    CONSTRAINT account_kind CHECK (kind IN ('house', 'cashier', 'player')),
    CONSTRAINT account_key CHECK ((kind = 'player') = (name_key IS NOT NULL))
);
INSERT INTO "account" VALUES(1,'house','house',NULL);
INSERT INTO "account" VALUES(2,'cashier','cashier',NULL);
INSERT INTO "account" VALUES(3,'player','Ada','ada');
INSERT INTO "account" VALUES(4,'player','Zoë','zoë');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0010');
CREATE TABLE drill_try (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES account (id),
    hand_id INTEGER REFERENCES hand (id),
    move INTEGER CHECK (move > 0),
    lesson TEXT,
    solved BOOLEAN NOT NULL CHECK (solved IN (0, 1)),
    CHECK ((hand_id IS NULL) = (move IS NULL) AND (hand_id IS NULL) != (lesson IS NULL))
);
INSERT INTO "drill_try" VALUES(1,'2026-12-30T09:00:00.000000+00:00',3,6,2,NULL,0);
INSERT INTO "drill_try" VALUES(2,'2026-12-30T09:01:00.000000+00:00',3,NULL,NULL,'look-first',1);
CREATE TABLE entry (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    kind TEXT NOT NULL,
    hand_id INTEGER REFERENCES hand (id),
    number INTEGER NOT NULL DEFAULT 0,
    CONSTRAINT entry_once_a_hand UNIQUE (hand_id, kind, number),
    CONSTRAINT entry_kind CHECK (
        kind IN ('deposit', 'withdrawal', 'stake', 'instalment', 'redeal', 'payout')),
    CONSTRAINT entry_hand CHECK ((kind IN ('deposit', 'withdrawal')) = (hand_id IS NULL)),
    CONSTRAINT entry_number CHECK (typeof(number) = 'integer' AND CASE kind
        WHEN 'instalment' THEN number IN (2, 3) WHEN 'redeal' THEN number > 0 ELSE number = 0 END)
);
INSERT INTO "entry" VALUES(1,'2026-12-25T12:23:43.744361+00:00','deposit',NULL,0);
INSERT INTO "entry" VALUES(2,'2026-12-25T12:23:43.766601+00:00','stake',1,0);
INSERT INTO "entry" VALUES(3,'2026-12-25T12:23:43.830178+00:00','payout',1,0);
INSERT INTO "entry" VALUES(4,'2026-12-25T12:23:43.855073+00:00','withdrawal',NULL,0);
INSERT INTO "entry" VALUES(5,'2026-12-25T12:23:43.863514+00:00','deposit',NULL,0);
INSERT INTO "entry" VALUES(6,'2026-12-25T12:23:43.869137+00:00','stake',3,0);
INSERT INTO "entry" VALUES(7,'2026-12-25T22:23:37.652146+00:00','stake',5,0);
INSERT INTO "entry" VALUES(8,'2026-12-25T22:23:45.228374+00:00','payout',5,0);
CREATE TABLE hand (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    version TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES account (id),
    mode TEXT NOT NULL,
    rules TEXT NOT NULL,
    price_cents INTEGER NOT NULL,
    per_card_cents INTEGER NOT NULL,
    clear_pays_cents INTEGER,
    deal INTEGER,
    pack TEXT NOT NULL,
    moves TEXT NOT NULL,
    hints TEXT NOT NULL,
    undos INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    settled TEXT,
    cards INTEGER,
    payout_cents INTEGER, position TEXT CONSTRAINT hand_staked_from_the_deal CHECK (position IS NULL OR mode != 'staked'), pay_steps TEXT CONSTRAINT hand_one_kind_of_pay CHECK (pay_steps IS NULL OR per_card_cents = 0), play_terms TEXT, redeals INTEGER CONSTRAINT hand_redeals CHECK (typeof(redeals) IN ('integer', 'null') AND redeals >= 0), suits INTEGER CONSTRAINT hand_suits CHECK (typeof(suits) IN ('integer', 'null') AND suits >= 0), instalments INTEGER CONSTRAINT hand_instalments CHECK (typeof(instalments) IN ('integer', 'null') AND instalments >= 1),
    CONSTRAINT hand_whole_numbers CHECK (
        typeof(price_cents) = 'integer' AND typeof(per_card_cents) = 'integer'
        AND typeof(clear_pays_cents) IN ('integer', 'null') AND typeof(deal) IN ('integer', 'null')
        AND typeof(undos) = 'integer' AND typeof(revision) = 'integer'
        AND typeof(cards) IN ('integer', 'null') AND typeof(payout_cents) IN ('integer', 'null')),
    CONSTRAINT hand_paytable CHECK (
        price_cents > 0 AND per_card_cents >= 0 AND clear_pays_cents >= 0),
    CONSTRAINT hand_result CHECK (
        (settled IS NULL) = (cards IS NULL) AND (settled IS NULL) = (payout_cents IS NULL)
        AND cards >= 0 AND payout_cents >= 0)
);
INSERT INTO "hand" VALUES(1,'2026-12-25T12:23:43.762298+00:00','1.0.0',3,'staked','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":3,"passes":"unlimited","forced_wrap":false}',5000,500,NULL,7,'6C QC 5S 4D 3S AD JH 7C KH 6D 4C 2S QH 4H AH QD 2C KC KD 9C 2D 8H 3C 3H JC 9D 7D JD 8C TC 6S 5D AC TD 9H 7H 8D 3D 6H TS 2H TH AS 9S KS 5H 5C 8S JS QS 4S 7S','d d d d d d d d d d d wf d d d d d d d d d d d d d d d d d d','[]',0,2,'2026-12-25T12:23:43.830103+00:00',2,1000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "hand" VALUES(2,'2026-12-25T12:23:43.839639+00:00','1.0.0',3,'practice','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card","auto_fill":true,"spaces":"any","draw":1,"passes":"unlimited","forced_wrap":true}',5000,500,NULL,8,'3H 5D 7H 3C JS 5H 9S 4D 8S AD 9C 4S 4C TD 7S JD JC 8C 2S KD 7C 3D 6C 5C 6S TC 6D 8H 8D 4H 2H AS TH AC 5S QC 3S 9D 2D QD 9H 2C 7D JH 6H KS AH QS TS KH QH KC','2f d d d d d d d d wf 3f d d d d d d d wf d d d wf d d d d wf d d','[]',0,2,'2026-12-25T12:23:43.851151+00:00',7,3500,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "hand" VALUES(3,'2026-12-25T12:23:43.867972+00:00','1.0.0',4,'staked','{"decks":2,"piles":5,"layout":"flat","reserve":13,"reserve_open":false,"base":"A","base_laid":true,"build":"alternate","build_on_base":false,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":3,"passes":3,"forced_wrap":false}',5200,500,100000,9223372036854775807,'AD KS 7D 8S KC JS 2C TS KS 2D 9S 9S 9H KC 9D AC AD 8C TD 5S 2S JC 8D 5D JH 6C 3D 4D 3H 6D 3D QD TS 4C 9C JC QD 4H 4S KD QS AS TH KH AS 9D 3H 2H 4H 9C 6C 5H AC 5C JD TC 6S 5S 7C QH TD 7H 6H 8D QC KH 7S JH JS 3C 5H AH TC 8H 3S 2C 7C TH 4C 2H 4D JD QH QS 8S KD 7S 3S 9H 7H 8H 7D 8C 2S 5D 6D 6S 3C 4S QC 6H AH 5C 2D','d d','[[2,"d"]]',1,3,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "hand" VALUES(4,'2026-12-25T19:35:31.918164+00:00','1.1.0',3,'practice','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":1,"passes":1,"forced_wrap":false}',5000,500,NULL,NULL,'6D 8H 9H 7H 3D QH QD 3C 3H JS AC 5D KD AH TH 2D 4H 7C AD 2H KS JD 8C QC QS AS 5C TS KH 2C 4D 5H 9C 2S 5S TC 4C 7D 7S 4S 8S TD KC 3S 9S 6S 9D 8D JC 6C 6H JH','d','[]',0,1,NULL,NULL,NULL,'rules: casino
base: A
home: AD AH
pile 1: TH
pile 2: 2D
pile 3: 4H
pile 4: 7C
reserve: <6D> <8H> <9H> <7H> <3D> <QH> <QD> <3C> <3H> <JS> <AC> <5D> KD
waste: empty
stock: <2H> <KS> <JD> <8C> <QC> <QS> <AS> <5C> <TS> <KH> <2C> <4D> <5H> <9C> <2S> <5S> <TC> <4C> <7D> <7S> <4S> <8S> <TD> <KC> <3S> <9S> <6S> <9D> <8D> <JC> <6C> <6H> <JH>
pass: 1',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "hand" VALUES(5,'2026-12-25T22:23:37.649633+00:00','1.1.0',3,'staked','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":3,"passes":"unlimited","forced_wrap":false}',4750,0,100000,8,'3H 5D 7H 3C JS 5H 9S 4D 8S AD 9C 4S 4C TD 7S JD JC 8C 2S KD 7C 3D 6C 5C 6S TC 6D 8H 8D 4H 2H AS TH AC 5S QC 3S 9D 2D QD 9H 2C 7D JH 6H KS AH QS TS KH QH KC','2f d d d w1 wf 3f d d wf d wf w1 d d d d d d wf d d d d d d d d wf w4 d d d wf wf wf d d d d d d d d d','[]',0,2,'2026-12-25T22:23:45.228339+00:00',11,5400,NULL,'{"tiers":[[1,400],[2,500],[21,700]]}',NULL,NULL,NULL,NULL);
INSERT INTO "hand" VALUES(6,'2026-12-27T12:43:58.952770+00:00','1.1.0',3,'match','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":1,"passes":1,"take_back":false,"forced_wrap":false}',5000,500,NULL,3221187548798526405,'2D 6C 9D AC QC AH JD 8H KC 7C AD 8D JC 8C 4C TS 9S 6H 3H 4D 4S 3C QS 7S 3S 7H 9C 3D KS KD 5C 7D 6D AS TD QD 2S 8S 6S 4H 5H JS 2C 2H TC KH 5S 9H 5D TH QH JH','d','[]',0,2,'2026-12-27T12:43:59.297198+00:00',1,500,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "hand" VALUES(7,'2026-12-30T04:55:34.027795+00:00','1.4.0',3,'match','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":1,"passes":1,"take_back":false,"forced_wrap":false}',5000,500,NULL,1769785084430366533,'QH KH 4D AH KS 5H 6H QS KD JD JS QD 9C 8D 7S 5C 2C 4S 2D 4C QC TD JH 3D 8C 6S 9S AC 2S 7D TC 8S TH 7C 5D JC 5S 9H 7H 2H 3H 6D 6C 4H TS 3C 8H 9D AS AD KC 3S','','[]',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE joint (
    run_id INTEGER NOT NULL REFERENCES run (id),
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    counts TEXT NOT NULL, outcomes TEXT,
    PRIMARY KEY (run_id, a, b),
    CONSTRAINT joint_pair CHECK (typeof(a) = 'integer' AND typeof(b) = 'integer' AND a < b)
);
INSERT INTO "joint" VALUES(1,0,1,'[[],[],[],[],[0,1,0,0,0,0,0,0,0,1],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[0,0,0,0,0,0,0,0,0,1]]',NULL);
CREATE TABLE match_code (code TEXT NOT NULL PRIMARY KEY);
INSERT INTO "match_code" VALUES('casino-2-K7Q2MY3');
CREATE TABLE posting (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    entry_id INTEGER NOT NULL REFERENCES entry (id),
    account_id INTEGER NOT NULL REFERENCES account (id),
    cents INTEGER NOT NULL,
    balance_cents INTEGER NOT NULL,
    CONSTRAINT posting_once_an_account UNIQUE (entry_id, account_id),
    CONSTRAINT posting_whole_cents CHECK (
        typeof(cents) = 'integer' AND typeof(balance_cents) = 'integer'),
    CONSTRAINT posting_no_overdraft CHECK (balance_cents >= 0 OR account_id IN (1, 2))
);
INSERT INTO "posting" VALUES(1,1,3,100000,100000);
INSERT INTO "posting" VALUES(2,1,2,-100000,-100000);
INSERT INTO "posting" VALUES(3,2,3,-5000,95000);
INSERT INTO "posting" VALUES(4,2,1,5000,5000);
INSERT INTO "posting" VALUES(5,3,3,1000,96000);
INSERT INTO "posting" VALUES(6,3,1,-1000,4000);
INSERT INTO "posting" VALUES(7,4,3,-1250,94750);
INSERT INTO "posting" VALUES(8,4,2,1250,-98750);
INSERT INTO "posting" VALUES(9,5,4,100000,100000);
INSERT INTO "posting" VALUES(10,5,2,-100000,-198750);
INSERT INTO "posting" VALUES(11,6,4,-10400,89600);
INSERT INTO "posting" VALUES(12,6,1,10400,14400);
INSERT INTO "posting" VALUES(13,7,3,-4750,90000);
INSERT INTO "posting" VALUES(14,7,1,4750,19150);
INSERT INTO "posting" VALUES(15,8,3,5400,95400);
INSERT INTO "posting" VALUES(16,8,1,-5400,13750);
CREATE TABLE preference (
    player_id INTEGER NOT NULL PRIMARY KEY REFERENCES account (id),
    auto BOOLEAN NOT NULL
);
INSERT INTO "preference" VALUES(3,1);
CREATE TABLE review (
    hand_id INTEGER NOT NULL PRIMARY KEY REFERENCES hand (id),
    version TEXT NOT NULL,
    findings TEXT NOT NULL
);
INSERT INTO "review" VALUES(6,'1.1.0','{"worth": {"value": -3.13, "low": -3.97, "high": -2.3}, "result": -45.0, "errors": [{"number": 2, "played": "stop", "plan": ["w1", "d"], "cost": {"value": 42.07, "low": 35.95, "high": 48.19}, "habit": "stop"}], "all_seeing": 40.0, "is_proven": true}');
CREATE TABLE run (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    version TEXT NOT NULL,
    command TEXT NOT NULL,
    rules TEXT NOT NULL,
    price_cents INTEGER NOT NULL,
    per_card_cents INTEGER NOT NULL,
    clear_pays_cents INTEGER,
    deal_count INTEGER NOT NULL,
    first_deal INTEGER,
    packs_path TEXT,
    packs_hash TEXT,
    confidence FLOAT NOT NULL,
    precision_cents FLOAT,
    hands INTEGER NOT NULL,
    complete BOOLEAN NOT NULL, packs_form TEXT, pay_steps TEXT CONSTRAINT run_one_kind_of_pay CHECK (pay_steps IS NULL OR per_card_cents = 0), sweep TEXT, fair TEXT, play_terms TEXT,
    CONSTRAINT run_whole_numbers CHECK (
        typeof(price_cents) = 'integer' AND typeof(per_card_cents) = 'integer'
        AND typeof(clear_pays_cents) IN ('integer', 'null') AND typeof(deal_count) = 'integer'
        AND typeof(first_deal) IN ('integer', 'null') AND typeof(hands) = 'integer'),
    CONSTRAINT run_paytable CHECK (
        price_cents > 0 AND per_card_cents >= 0 AND clear_pays_cents >= 0),
    CONSTRAINT run_deals CHECK (deal_count >= 0 AND first_deal >= 0 AND hands >= 0)
);
INSERT INTO "run" VALUES(1,'2026-01-02T03:04:05.000006+00:00','1.0.0','simulate','{"decks":1,"piles":4,"layout":"flat","reserve":13,"reserve_open":false,"base":"dealt","base_laid":false,"build":"alternate","build_on_base":true,"moves":"card-or-pile","auto_fill":true,"spaces":"waste","draw":1,"passes":1,"forced_wrap":false}',5200,500,50000,10,30000000000,NULL,NULL,0.99,0.5,3,0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE tally (
    run_id INTEGER NOT NULL REFERENCES run (id),
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    params TEXT NOT NULL,
    spec TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    histogram TEXT NOT NULL,
    circled INTEGER NOT NULL,
    stakes TEXT NOT NULL DEFAULT 'none',
    outcomes TEXT,
    PRIMARY KEY (run_id, position),
    CONSTRAINT tally_circled CHECK (typeof(circled) = 'integer' AND circled >= 0),
    CONSTRAINT tally_stakes CHECK (stakes IN ('none', 'terms', 'shape', 'pays', 'all'))
);
INSERT INTO "tally" VALUES(1,0,'greedy','policy','{}','greedy','ab','[0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1]',0,'none',NULL);
INSERT INTO "tally" VALUES(1,1,'mine:effort=4','policy','{"effort":4,"bold":true}','mine.py:effort=4','cd','[0,1,0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]',1,'none',NULL);
CREATE INDEX hand_by_player ON hand (player_id, settled);
CREATE INDEX posting_by_account ON posting (account_id, id);
CREATE TRIGGER account_no_replace BEFORE INSERT ON account
WHEN EXISTS (SELECT 1 FROM account WHERE id = NEW.id OR name_key = NEW.name_key)
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER account_no_delete BEFORE DELETE ON account
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER account_no_update BEFORE UPDATE ON account
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER hand_no_replace BEFORE INSERT ON hand
WHEN EXISTS (SELECT 1 FROM hand WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER hand_no_delete BEFORE DELETE ON hand
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER posting_no_replace BEFORE INSERT ON posting
WHEN EXISTS (SELECT 1 FROM posting WHERE id = NEW.id OR (entry_id = NEW.entry_id AND account_id = NEW.account_id))
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER posting_no_delete BEFORE DELETE ON posting
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER posting_no_update BEFORE UPDATE ON posting
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER hand_keeps_its_deal BEFORE UPDATE ON hand
WHEN NEW.id IS NOT OLD.id OR NEW.created IS NOT OLD.created OR NEW.version IS NOT OLD.version OR NEW.player_id IS NOT OLD.player_id OR NEW.mode IS NOT OLD.mode OR NEW.rules IS NOT OLD.rules OR NEW.price_cents IS NOT OLD.price_cents OR NEW.per_card_cents IS NOT OLD.per_card_cents OR NEW.clear_pays_cents IS NOT OLD.clear_pays_cents OR NEW.deal IS NOT OLD.deal OR NEW.pack IS NOT OLD.pack
BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END;
CREATE TRIGGER hand_stays_settled BEFORE UPDATE ON hand
WHEN OLD.settled IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'the hand is settled'); END;
CREATE TRIGGER hand_one_open BEFORE INSERT ON hand
WHEN NEW.mode = 'staked' AND EXISTS (SELECT 1 FROM hand
    WHERE player_id = NEW.player_id AND settled IS NULL AND mode = 'staked')
BEGIN SELECT RAISE(ABORT, 'the player already has an open staked hand'); END;
CREATE TRIGGER posting_carries_balance BEFORE INSERT ON posting
WHEN NEW.balance_cents IS NOT NEW.cents + coalesce((SELECT balance_cents FROM posting
    WHERE account_id = NEW.account_id ORDER BY id DESC LIMIT 1), 0)
BEGIN SELECT RAISE(ABORT, 'a balance is the one before plus the posting'); END;
CREATE TRIGGER posting_balances_entry BEFORE INSERT ON posting
WHEN (SELECT count(*) > 1 OR sum(cents) + NEW.cents != 0 FROM posting
    WHERE entry_id = NEW.entry_id)
BEGIN SELECT RAISE(ABORT, 'an entry is two postings that cancel'); END;
CREATE TRIGGER hand_keeps_its_position BEFORE UPDATE ON hand
WHEN NEW.position IS NOT OLD.position
BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END;
CREATE TRIGGER hand_keeps_its_pay BEFORE UPDATE ON hand
WHEN NEW.pay_steps IS NOT OLD.pay_steps
BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END;
CREATE INDEX hand_by_mode ON hand (mode, settled);
CREATE INDEX drill_try_by_player ON drill_try (player_id);
CREATE TRIGGER drill_try_no_replace BEFORE INSERT ON drill_try
WHEN EXISTS (SELECT 1 FROM drill_try WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'the tries at drills are append-only'); END;
CREATE TRIGGER drill_try_no_delete BEFORE DELETE ON drill_try
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the tries at drills are append-only'); END;
CREATE TRIGGER drill_try_no_update BEFORE UPDATE ON drill_try
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the tries at drills are append-only'); END;
CREATE TRIGGER drill_try_own_hand BEFORE INSERT ON drill_try
WHEN NEW.hand_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM hand
    WHERE id = NEW.hand_id AND player_id = NEW.player_id AND settled IS NOT NULL)
BEGIN SELECT RAISE(ABORT, 'a drill comes from a hand that its player has settled'); END;
CREATE TRIGGER hand_keeps_its_terms BEFORE UPDATE ON hand
WHEN NEW.play_terms IS NOT OLD.play_terms
BEGIN SELECT RAISE(ABORT, 'the deal and the terms of a hand never change'); END;
CREATE TRIGGER entry_no_replace BEFORE INSERT ON entry
WHEN EXISTS (SELECT 1 FROM entry WHERE id = NEW.id OR (hand_id = NEW.hand_id AND kind = NEW.kind AND number = NEW.number))
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER entry_no_delete BEFORE DELETE ON entry
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
CREATE TRIGGER entry_no_update BEFORE UPDATE ON entry
WHEN 1
BEGIN SELECT RAISE(ABORT, 'the books are append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('run',1);
INSERT INTO "sqlite_sequence" VALUES('account',4);
INSERT INTO "sqlite_sequence" VALUES('posting',16);
INSERT INTO "sqlite_sequence" VALUES('hand',7);
INSERT INTO "sqlite_sequence" VALUES('drill_try',2);
INSERT INTO "sqlite_sequence" VALUES('entry',8);
COMMIT;
