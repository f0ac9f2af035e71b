"""Can BSD canfield be beaten, and by whom?"""

from collections.abc import Iterator

from casino.report import cells
from casino.report.model import Block, Cell, Commands, DataTable, Paragraph, named
from casino.support.phrases import counted, listed
from generator.game_findings import GameFinding, about, rough
from generator.plan import ALWAYS, BASIC, EXPERT, NEVER

_PLAYERS = {
    EXPERT: EXPERT,
    ALWAYS: ALWAYS,
    "counter": "counter",
    BASIC: "the strategy card",
    NEVER: NEVER,
    "greedy": "greedy",
}


def bsd_wager(game: GameFinding) -> Iterator[Block]:
    """`game` is of the hands that were played at that wager."""
    yield Paragraph(
        "The canfield program of BSD Unix has kept books on this wager since the 1980s. It charges "
        "$13 for the deal, $13 to move a card, $26 for the stock and $5 for each further pass, and "
        "shows only the top card of each packet. So its player must also decide when to quit."
    )
    winners = [named(name) for name in (EXPERT, "counter") if game.sign(name) > 0]
    card = {1: "wins too", 0: "about breaks even", -1: "loses"}[game.sign(BASIC)]
    yield Paragraph(
        (f"It is beaten by {listed(winners)}. " if winners else "Our players do not beat it. ")
        + f"{named(EXPERT)} nets {rough(game[EXPERT].ev, signed=True)} a hand, on an outlay of "
        f"{about(game[EXPERT].outlay)}. The strategy card {card}."
    )


def bsd_players(game: GameFinding) -> Iterator[Block]:
    leads = [game.game.compare(game[EXPERT], game[other]).difference for other in (ALWAYS, NEVER)]
    yield Paragraph(
        f"On the same deals {named(EXPERT)} makes {rough(leads[0])} more than always buying, which "
        "plays alike until that would quit and then pays for any card that it can get. It makes "
        f"{rough(leads[1])} more than never buying, which stops at the deal."
    )
    rows = [
        [
            Cell(label),
            cells.count(game[name].hands),
            Cell(rough(game[name].ev, signed=True), value=game[name].ev.value),
            Cell(about(game[name].outlay), value=game[name].outlay.value),
            cells.edge(game[name].house_edge, 1),
            Cell(f"{game[name].bought_rate.value:.0%}", value=game[name].bought_rate.value),
        ]
        for name, label in _PLAYERS.items()
    ]
    columns = ["Player", "Hands", "Nets", "Outlay", "House edge", "Deals bought"]
    yield DataTable("A hand of BSD canfield", columns, rows)
    yield Paragraph(
        f"The {counted(game[EXPERT].hands, 'deal')} were fixed beforehand. The real program also "
        "charges for time, and differs in small ways that the manual lists. To see every figure:"
    )
    yield Commands(["casino report --study bsd"])
