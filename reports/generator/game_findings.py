"""What the tallies show of each game, in the few figures that the study's sentences need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from casino import Paytable, Rules
from casino.coach.messages import money
from casino.game.paytable import dollars
from casino.report import cells, tables
from casino.stats.analysis import Analysis, analyse, by_rules
from casino.stats.estimates import PlayerEstimates
from casino.stats.fair_ceiling import FairCeiling
from casino.stats.intervals import Estimate
from casino.stats.runs import Run
from generator.plan import EXPERT, GAMES

AT_50 = Paytable()
#: The two prices of a pack in the stories, in dollars.
PRICES = (50, 52)
#: So that the claims about all the games hold together at 95% (Bonferroni).
JOINT_LEVEL = 1 - (1 - Run.confidence) / len(GAMES)


@dataclass(frozen=True)
class GameFinding:
    """One game of the study at a paytable, with its verdict corrected for all the games."""

    game: Analysis

    @property
    def rules(self) -> Rules:
        return self.game.rules

    def at(self, paytable: Paytable) -> "GameFinding":
        return GameFinding(self.game.at(paytable))

    def priced(self, price: int) -> "GameFinding":
        """With a pack at so many dollars, and the same pays."""
        return self.at(replace(self.game.paytable, price_cents=100 * price))

    def __getitem__(self, policy: str) -> PlayerEstimates:
        found = self.game.named(policy)
        assert found
        return found

    @property
    def fair(self) -> FairCeiling:
        assert self.game.fair
        return self.game.fair

    @cached_property
    def _jointly(self) -> Analysis:
        return analyse(self.game.runs, self.game.paytable, JOINT_LEVEL)

    def sign(self, policy: str) -> int:
        """1 if it is shown to win and -1 to lose, allowing for the number of games."""
        return GameFinding(self._jointly)[policy].ev.sign

    @property
    def verdict(self) -> str:
        """Only `expert` may beat a game, so that no game gets several tries."""
        if self.sign(EXPERT) > 0:
            return "beaten"
        return "safe" if self.limit.ev.sign < 0 else "open"

    @property
    def safe_from(self) -> str:
        """The least price of a pack at which no fair player is ahead."""
        return cells.top_price(self.limit.fair_price)

    @property
    def most_paid(self) -> float:
        return self.limit.fair_price.high

    @property
    def limit(self) -> PlayerEstimates | FairCeiling:
        """The lower one: that for fair play, or seeing every card."""
        return self.fair if tables.fair_is_lower(self.game) else self.all_seeing

    @property
    def all_seeing(self) -> PlayerEstimates:
        assert self.game.ceiling
        return self.game.ceiling

    def cards(self, policy: str) -> float:
        return self[policy].mean_cards.value

    def back(self, policy: str = EXPERT) -> str:
        """What a pack pays it: `$46.85 (± $0.12)`."""
        return rough(self[policy].fair_price)


def findings(runs: Sequence[Run]) -> list[GameFinding]:
    """Analyse the study's runs game by game, at $50."""
    return [GameFinding(analyse(game, AT_50)) for game in by_rules(runs)]


def rough(estimate: Estimate, *, signed: bool = False) -> str:
    """`+$12 (± $3)`, or `$1.20 (± $0.30)` where cents tell something."""
    if not estimate.margin:
        return money(estimate.value, signed=signed)
    whole = estimate.margin >= 3
    value, margin = (
        round(100 * round(x, 0 if whole else 2)) for x in (estimate.value, estimate.margin)
    )
    return f"{dollars(value, signed=signed, short=whole)} (± {dollars(margin, short=whole)})"


def about(estimate: Estimate) -> str:
    """Dollars with no margin, for where it has been given or is too small to matter."""
    return money(round(estimate.value, 2 if estimate.margin < 1 else 0))
