"""Watch one policy play one deal, move by move, in the caller's own process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from casino.api.arguments import DealChoice, PacksLike
from casino.api.result_base import Record
from casino.game.cards import Move
from casino.game.paytable import dollars
from casino.game.rules import Rules
from casino.inputs.numbers import Number, parse_count
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import RulesLike, as_rules
from casino.policy.compiled_loop import CIRCLE_LIMIT
from casino.policy.loading import PolicyLike, load_policy
from casino.policy.runner import (
    DealBatch,
    deal_hand,
    deal_numbers,
    label_of,
    play_hand,
)
from casino.position.hand import Hand
from casino.position.move_text import describe
from casino.report.model import Lines
from casino.stats.runs import Parameter


@dataclass(repr=False)
class WatchedHand(Record):
    policy: str
    rules: dict[str, Parameter]
    deal: int
    cards: int
    moves: list[str]
    #: In dollars, once the hand is settled.
    outlay: float
    net: float


def watch(
    policy: PolicyLike,
    deal: Number | None = None,
    rules: RulesLike = "canfield",
    *,
    packs: PacksLike | None = None,
    packs_format: str | None = None,
    paytable: PaytableLike | None = None,
    positions: bool = False,
    echo: bool = False,
) -> WatchedHand:
    """Play a numbered deal or, with `packs`, the pack of that number. A debugger works in here.

    With `echo` each line is printed as it comes, among whatever the policy prints.
    """
    game, player = as_rules(rules), load_policy(policy)
    dealt = _one_deal(game, deal, packs, packs_format)
    hand, label = deal_hand(game, as_paytable(paytable), dealt, 0), label_of(dealt, 0)
    title, lines = f"{player.name} plays {label} of {game.name}", []
    with player.running():
        for text in _commentary(title, hand, play_hand(player, hand, label), positions):
            lines += text.split("\n")
            if echo:
                print(text, flush=True)
    settled = hand.paytable.settled(hand.outcome, game.decks)
    return WatchedHand(
        [Lines(lines)],
        policy=player.name,
        rules=game.to_dict(),
        deal=deal_numbers(dealt)[0],
        cards=hand.cards_home,
        moves=list(map(str, hand.moves)),
        outlay=hand.paytable.outlay(settled, game.decks) / 100,
        net=hand.paytable.net(settled, game.decks) / 100,
    )


def _one_deal(
    rules: Rules, deal: Number | None, packs: PacksLike | None, form: str | None
) -> DealBatch:
    if packs is None:
        return DealChoice(deals=deal or 0, packs_format=form).source(rules, 1).take(0, 1)
    source = DealChoice(packs=packs, packs_format=form).source(rules, 1)
    number = parse_count(1 if deal is None else deal, "--deal (a pack's)", 1, source.deals.count)
    return source.take(number - 1, number)


def _commentary(title: str, hand: Hand, moves: Iterable[Move], positions: bool) -> Iterator[str]:
    """Describe each move as `moves` makes it on `hand`, between the first position and the last."""
    before = hand.view()
    yield f"{title}\n\n{before}\n\nmove  home"
    for number, move in enumerate(moves, 1):
        after = hand.view()
        packet = " ".join(str(card or "?") for card in after.packet)
        turned = f": {packet}" if move.source == "d" and packet else ""
        paid = f", for {dollars(price, short=True)}" if (price := before.price_of(move)) else ""
        what = describe(before, move) + paid + turned
        yield f"{number:4}  {after.cards_home:4}  {move!s:5}  {what}"
        if positions and move.source != "d":
            yield f"\n{after}\n"
        before = after
    ending = "It stops"
    if hand.cards_home == hand.rules.cards:
        ending = "It clears the deal"
    elif hand.stalled >= CIRCLE_LIMIT:
        ending = f"It is stopped, after {CIRCLE_LIMIT:,} moves with no progress,"
    yield f"\n{hand}\n\n{ending} with {hand.cards_home} of {hand.rules.cards} cards home."
    if hand.paytable.depends_on_play:
        yield _settlement(hand)


def _settlement(hand: Hand) -> str:
    paytable, decks = hand.paytable, hand.rules.decks
    settled = paytable.settled(hand.outcome, decks)
    outlay, won = paytable.outlay(settled, decks), paytable.winnings(settled, decks)
    rest = outlay - paytable.outlay(hand.outcome, decks)
    bought = f"It buys the rest of the price, for {dollars(rest, short=True)}. " if rest else ""
    return (
        f"{bought}It has paid {dollars(outlay, short=True)} and wins {dollars(won, short=True)}: "
        f"{dollars(won - outlay, signed=True, short=True)}."
    )
