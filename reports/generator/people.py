"""What the strategy card is worth, and what the house makes from players who slip."""

from collections.abc import Iterator, Sequence

from casino.api.defaults import SLIPS
from casino.report import cells
from casino.report.model import Block, Cell, Commands, DataTable, Paragraph, named
from casino.support.phrases import counted
from generator.game_findings import GameFinding, about, rough
from generator.plan import BASIC, CANFIELD, CASINO, EXPERT, HUMANS, KLONDIKE, TRACKING

#: The rate of which the text speaks.
_ONE_IN_TEN = HUMANS[SLIPS.index(0.1)]


def against_people(people: Sequence[GameFinding], casino: GameFinding) -> Iterator[Block]:
    """`people` are the games as the card's players played them, and `casino` as `expert` did."""
    by_rules = {game.rules: game for game in people}
    house, klondike, canfield = (by_rules[rules] for rules in (CASINO, KLONDIKE, CANFIELD))
    gain = house.game.compare(house[BASIC], house["greedy"]).difference
    most = casino.game.compare(casino[EXPERT], casino["greedy"]).difference
    yield Paragraph(
        "No person plays as our best player does. So we searched for a strategy card, as blackjack "
        "has: a dozen rules at most, which need only the cards on view. At "
        f"{named('casino')} it gets back {house.back(BASIC)}. That is {rough(gain)} more than "
        f"simple play, where {named(EXPERT)} makes {about(most)} more. At {named('klondike')} it "
        f"gets back {klondike.back(BASIC)}, and at {named('canfield')} {canfield.back(BASIC)}, or "
        f"{canfield.back(TRACKING)} with a second card for a player who remembers the packets."
    )
    exact, slipping = (cells.edge(house[name].house_edge, 1).text for name in (BASIC, _ONE_IN_TEN))
    yield Paragraph(
        f"People also overlook moves. At {named('casino')} the house keeps {exact} of the stakes "
        f"of a player who never does, and {slipping} from one who misses one move in ten. We found "
        "no measurements of real players, so the rates below are assumptions."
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
    yield Paragraph(
        f"Each figure is from {counted(house[BASIC].hands, 'hand')} of seed {house.game.seed}, on "
        "which the cards were not tuned. A negative edge favours the player. To print a card:"
    )
    yield Commands(["casino strategy --rules casino"])
