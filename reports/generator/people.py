"""What the strategy card is worth, and what the house makes from players who slip."""

from collections.abc import Iterator, Sequence

from casino.api.defaults import SLIPS
from casino.report import cells
from casino.report.model import Block, Cell, Commands, DataTable, Paragraph, named
from casino.support.phrases import counted
from generator.game_findings import GameFinding, about
from generator.plan import BASIC, CANFIELD, CASINO, HUMANS, KLONDIKE, TRACKING

#: The rate of which the text speaks.
_ONE_IN_TEN = HUMANS[SLIPS.index(0.1)]


def against_people(people: Sequence[GameFinding]) -> Iterator[Block]:
    """`people` are the games as the card's players played them."""
    by_rules = {game.rules: game for game in people}
    house, klondike, canfield = (by_rules[rules] for rules in (CASINO, KLONDIKE, CANFIELD))
    exact, slipping = (cells.edge(house[name].house_edge, 1).text for name in (BASIC, _ONE_IN_TEN))
    back = [about(game[BASIC].fair_price) for game in (house, klondike, canfield)]
    yield Paragraph(
        "No person plays as our best player does. So we searched for a strategy card, as blackjack "
        f"has: a dozen rules at most. It gets back {back[0]} at {named('casino')}, {back[1]} at "
        f"{named('klondike')} and {back[2]} at {named('canfield')}. People also overlook moves. "
        f"At {named('casino')} the house keeps {exact} of the stakes of a player who never does, "
        f"and {slipping} from one who misses one move in ten. To print a card:"
    )
    yield Commands(["casino strategy --rules casino"])


def slips(people: Sequence[GameFinding]) -> Iterator[Block]:
    by_rules = {game.rules: game for game in people}
    house, canfield = by_rules[CASINO], by_rules[CANFIELD]
    yield Paragraph(
        "We found no measurements of real players, so the rates below are assumptions. Each figure "
        f"is from {counted(house[BASIC].hands, 'hand')} of seed {house.game.seed}, on which the "
        "cards were not tuned. A negative edge favours the player. With a second card, a player "
        f"who remembers the packets of {named('canfield')} gets back {canfield.back(TRACKING)}."
    )
    rows = [
        [
            Cell(game.rules.name),
            *(cells.edge(game[name].house_edge, 1) for name in (BASIC, *HUMANS)),
        ]
        for game in people
    ]
    columns = ["Rules", "None", *(f"{slip:.0%}" for slip in SLIPS)]
    yield DataTable("House edge at $50, by the share of the card's moves overlooked", columns, rows)
