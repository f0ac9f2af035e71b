"""The tables of the current format.

The migrations create them, with the checks and triggers that guard them; a test holds the two
together. Rows never leave this package.
"""

from sqlmodel import Field, SQLModel

#: The two accounts that belong to no player.
HOUSE, CASHIER = 1, 2


class BaseRow(SQLModel):
    #: SQLite numbers a row when it is inserted.
    id: int = Field(default=None, primary_key=True)


class GameRow(BaseRow):
    """The columns that a run and a hand share: the time, the release, the rules and the pay."""

    created: str
    version: str
    rules: str  # JSON, with every option
    price_cents: int
    per_card_cents: int
    clear_pays_cents: int | None
    pay_steps: str | None = None  # JSON: a paytable's tiers or counts
    play_terms: str | None = None  # JSON: its instalments, redeal fee and suit bonus


class RunRow(GameRow, table=True):
    __tablename__ = "run"

    command: str
    deal_count: int  # asked for
    first_deal: int | None  # or else the three columns of a packs file
    packs_path: str | None
    packs_form: str | None = None
    packs_hash: str | None
    confidence: float
    precision_cents: float | None
    hands: int  # played
    complete: bool
    #: JSON: its place among the games of one command, and what was swept. `cards` has, for
    #: each policy with a swept parameter, a byte for each of its first deals, in zlib and base 64.
    sweep: str | None = None
    #: JSON: the fair ceiling's `worlds`, its plain deals by cards, its sets by their drop in
    #: 1,024ths of a card and in cents, and how many were `loose`.
    fair: str | None = None


class TallyRow(SQLModel, table=True):
    __tablename__ = "tally"

    run_id: int = Field(foreign_key="run.id", primary_key=True)
    position: int = Field(primary_key=True)
    name: str
    kind: str  # policy, or the solver's found and upper
    params: str
    spec: str
    source_hash: str
    histogram: str  # JSON: hands by cards home
    circled: int
    stakes: str = "none"
    outcomes: str | None = None  # hands by all that happened in them; older runs have none


class JointRow(SQLModel, table=True):
    __tablename__ = "joint"

    run_id: int = Field(foreign_key="run.id", primary_key=True)
    a: int = Field(primary_key=True)
    b: int = Field(primary_key=True)
    #: JSON: `counts[i][j]` hands brought the tally at position `a` i cards, and that at `b` j.
    #: Trailing zeros are left out.
    counts: str
    outcomes: str | None = None  # JSON: hands by the gap in cents, if the wager depends on play


class AccountRow(BaseRow, table=True):
    __tablename__ = "account"

    kind: str
    name: str
    name_key: str | None  # the folded name, which is unique


class HandRow(GameRow, table=True):
    __tablename__ = "hand"

    player_id: int = Field(foreign_key="account.id")
    mode: str  # staked, practice, daily or match
    deal: int | None
    pack: str
    position: str | None = None  # where a practice hand began, if not at the deal
    moves: str = ""
    hints: str = "[]"  # JSON: pairs of the number of moves played and the move advised
    undos: int = 0
    revision: int = 0
    settled: str | None = None
    cards: int | None = None
    payout_cents: int | None = None
    #: The rest of its `Outcome` so far, if the wager depends on the play.
    redeals: int | None = None
    suits: int | None = None
    instalments: int | None = None


class EntryRow(BaseRow, table=True):
    __tablename__ = "entry"

    created: str
    kind: str
    hand_id: int | None = Field(foreign_key="hand.id")  # one stake and one payout at most
    number: int = 0  # which instalment, or which redeal


class PostingRow(BaseRow, table=True):
    __tablename__ = "posting"

    entry_id: int = Field(foreign_key="entry.id")
    account_id: int = Field(foreign_key="account.id")
    cents: int
    balance_cents: int  # the account's running total


class ReviewRow(SQLModel, table=True):
    __tablename__ = "review"

    hand_id: int = Field(foreign_key="hand.id", primary_key=True)
    version: str
    findings: str  # JSON. A deleted review is worked out again


class PreferenceRow(SQLModel, table=True):
    __tablename__ = "preference"

    player_id: int = Field(foreign_key="account.id", primary_key=True)
    auto: bool


class MatchRow(SQLModel, table=True):
    __tablename__ = "match_code"

    code: str = Field(primary_key=True)  # of each match that has been played


class DrillTryRow(BaseRow, table=True):
    __tablename__ = "drill_try"

    created: str
    player_id: int = Field(foreign_key="account.id")
    #: The drill is the position before a move of a hand, or else a lesson of the first set.
    hand_id: int | None = Field(foreign_key="hand.id")
    move: int | None
    lesson: str | None
    solved: bool
