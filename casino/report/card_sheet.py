"""A strategy card with its measured worth: as a sheet to print, and for the terminal."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from casino.game.paytable import Paytable, dollars
from casino.game.rules import Rules
from casino.report import cells, wording
from casino.report.model import (
    Block,
    Cell,
    DataTable,
    Facts,
    Json,
    Lines,
    Paragraph,
    Report,
    Section,
    named,
)
from casino.stats.intervals import Estimate


@dataclass(frozen=True)
class CardRule:
    """One rule. `worth` is what a hand loses without it."""

    text: str
    example: str | None
    worth: Estimate


@dataclass(frozen=True)
class Slip:
    """How a player fares who overlooks this share of the card's moves."""

    slip: float
    ev: Estimate
    fair_price: Estimate
    house_edge: Estimate


@dataclass(frozen=True, kw_only=True)
class MeasuredCard:
    """A card's words, and its figures under one set of rules."""

    rules: Rules
    paytable: Paytable
    #: The preset for which the card was made.
    made_for: str
    tracking: bool
    instructions: str
    #: Which deals to buy, and what else to pay for. It is empty at a flat wager.
    buying: str
    card: Sequence[CardRule]
    ties: str
    terms: Sequence[tuple[str, str]]
    ev: Estimate
    outlay: Estimate
    bought_rate: Estimate | None
    fair_price: Estimate
    house_edge: Estimate
    gain_on_greedy: Estimate
    #: Empty on a card for tracking, which `human` does not play.
    slips: Sequence[Slip]
    hands: int
    seed: int
    confidence: float

    def to_dict(self) -> Json:
        plain = asdict(replace(self, paytable=Paytable()))
        return plain | {"paytable": self.paytable.in_dollars(), "terms": dict(self.terms)}


def sheet(card: MeasuredCard) -> Report:
    """Lay the card out for one printed page."""
    rows = [
        [Cell(f"{n}. {rule.text}"), Cell(rule.example or "-"), cells.money(rule.worth)]
        for n, rule in enumerate(card.card, 1)
    ]
    rules = DataTable("", ["Rule", "Example", "Worth"], rows)
    sections = [
        Section("The rules", [*_directions(card), rules]),
        Section("Ties and terms", [Paragraph(card.ties), Facts(card.terms)]),
        Section("What it is worth", list(_worth(card))),
    ]
    title = f"Strategy card: {card.rules.name}{', tracking the packets' if card.tracking else ''}"
    return Report(
        title=title,
        finding=_finding(card),
        sections=sections,
        data=card.to_dict(),
        one_page=True,
        stylesheet="card.css",
    )


def terminal_blocks(card: MeasuredCard) -> list[Block]:
    """Give each rule the whole width, with its example and worth under it."""
    lines = []
    for number, rule in enumerate(card.card, 1):
        lines.append((f"{number:2}.", rule.text))
        lines += [("", f"Example: {rule.example}")] if rule.example else []
        lines.append(("", f"Worth {cells.inline(cells.money(rule.worth))}"))
    report = sheet(card)
    blocks: list[Block] = [Lines([report.title], heading=True), Paragraph(report.finding)]
    blocks += [*_directions(card), Facts(lines)]
    for section in report.sections[1:]:
        blocks += [Lines([section.heading], heading=True), *section.blocks]
    return blocks


def _directions(card: MeasuredCard) -> list[Block]:
    return [Paragraph(text) for text in (card.buying, card.instructions) if text]


def _finding(card: MeasuredCard) -> str:
    back, gain = cells.money(card.fair_price), cells.money(card.gain_on_greedy, signed=True)
    text = f"Played exactly, this card gets back {cells.inline(back)} at "
    text += f"{wording.price(card.paytable)}."
    if card.paytable.depends_on_play:
        text = _finding_with_terms(card)
    text += f" Against simple play ({named('greedy')}) it is worth {cells.inline(gain)} a hand."
    if card.made_for != card.rules.name:
        text += f" It was made for {named(card.made_for)}, and is measured here on these rules."
    return text


def _finding_with_terms(card: MeasuredCard) -> str:
    paytable, decks = card.paytable, card.rules.decks
    ev = cells.inline(cells.money(card.ev, signed=True))
    text = f"The wager is {paytable.describe(decks)}. Played exactly, this card nets {ev} a hand"
    if card.bought_rate and any(paytable.instalments_cents[1:]):
        first = dollars(paytable.instalments_cents[0] * decks, short=True)
        text += f", where never buying loses {first}. It buys {card.bought_rate.value:.0%} of deals"
    return f"{text}."


def _worth(card: MeasuredCard) -> Iterator[Block]:
    if card.slips:
        exact = Slip(0, card.ev, card.fair_price, card.house_edge)
        has_terms = card.paytable.depends_on_play
        rows = [
            [
                Cell(f"{each.slip:.0%}"),
                cells.money(each.ev, signed=True) if has_terms else cells.money(each.fair_price),
                cells.edge(each.house_edge),
            ]
            for each in (exact, *card.slips)
        ]
        money = "Result a hand" if has_terms else "A pack pays back"
        yield DataTable("", ["Moves overlooked", money, "House edge"], rows)
        yield Paragraph(
            "These rates are assumptions: we found no measurements of how often real players "
            f"overlook a move. The policy {named('human')} plays at any of them."
        )
    policy = "basic:tracking=true" if card.tracking else "basic"
    yield Paragraph(
        "A rule's worth is what a hand loses without that rule alone, so the worths do not add up. "
        f"{named(policy)} plays the card. All was measured on {card.hands:,} deals of seed "
        f"{card.seed}, and ranges are {wording.level(card.confidence)} intervals. For the game, "
        f"see: casino rules {shlex.quote(card.rules.name)}",
        aside=True,
    )
