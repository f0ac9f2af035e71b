"""The rules in plain sentences, made from the options so that help and play cannot drift apart."""

from casino.game.cards import RANKS
from casino.game.rules import UNLIMITED, Rules
from casino.support.phrases import counted

_RANK_NAMES = dict(
    zip(RANKS, ["Ace", *map(str, range(2, 11)), "Jack", "Queen", "King"], strict=True)
)
_BUILDS = {"alternate": "in alternate colours", "suit": "in suit", "any": "in any suit"}
_MOVES = {
    "card": "Only one card at a time moves from pile to pile.",
    "pile": "Only {whole} may move from pile to pile, never a part.",
    "card-or-pile": "The top card or {whole} may move from pile to pile, nothing in between.",
    "run": "Any number of face-up cards may move together from the top of one pile to another.",
}

PRESET_NOTES = {
    "canfield": "The standard game, and the default",
    "casino": "A reconstruction of the house game",
    "demon": "British Demon",
    "american": "The North American form of Demon",
    "demon-limited": "Demon in three passes",
    "superior-demon": "Demon in two passes",
    "thirteen-up": "Storehouse in the British account",
    "storehouse": "Twos laid out, building in suit",
    "superior": "Superior Canfield: an open reserve",
    "selective": "You pick the base",
    "rainbow": "Building in any suit",
    "chameleon": "Rainbow on three piles",
    "variegated": "Variegated Demon, with two packs",
    "klondike": "Vegas Klondike, perhaps the house game",
    "klondike-1911": "Klondike as Hoyle of 1911 is quoted",
    "vegas": "Vegas scoring, as computers play it",
    "bsd": "BSD canfield: covered packets",
}


def explain(rules: Rules) -> list[str]:
    """Describe the game from the deal to the end, as sentences in ASCII."""
    parts = (_deal, _foundations, _piles, _spaces, _stock)
    return [sentence for part in parts for sentence in part(rules)] + [
        f"The hand ends when all {rules.cards} cards are home, or when you stop."
    ]


def _deal(rules: Rules) -> list[str]:
    sentences = [
        f"The game uses {'one pack' if rules.decks == 1 else 'two packs shuffled together'}."
    ]
    if rules.base_laid:
        sentences.append(
            f"The {4 * rules.decks} {_RANK_NAMES[rules.base]}s are taken out before the deal "
            "to start the foundations, and count as home."
        )
    if not rules.reserve:
        sentences.append("There is no reserve.")
    else:
        lying = "all face up" if rules.reserve_open else "with only the top one face up"
        sentences.append(f"The reserve is dealt {counted(rules.reserve, 'card')}, {lying}.")
    if rules.base == "dealt":
        sentences.append(
            "The next card starts a foundation and counts as home; its rank is the base."
        )
    piles = counted(rules.piles, "pile")
    if rules.base == "chosen":
        sentences.append(
            f"You pick one of the next {rules.piles + 1} cards to start a foundation, and its "
            f"rank is the base; the rest start {piles}."
        )
    elif _has_face_down(rules):
        sentences.append(
            f"The {piles} are dealt 1 to {rules.piles} cards, with only the top one face up; "
            "a card turns up when it is uncovered."
        )
    else:
        sentences.append(
            f"One card starts {f'each of the {piles}' if rules.piles > 1 else 'the pile'}."
        )
    return sentences


def _foundations(rules: Rules) -> list[str]:
    if rules.base in _RANK_NAMES:
        span = f"from the {_RANK_NAMES[rules.base]} to the {_RANK_NAMES[_below(rules.base)]}"
    else:
        span = "from the base until they hold 13 cards"
    wraps = rules.base != "A"
    sentences = [
        f"The {4 * rules.decks} foundations build up in suit {span}"
        f"{', with Ace following King' * wraps}; a card there is home"
        f"{'' if rules.take_back else ', and never comes back'}.",
        f"The top card of {'the reserve, ' * bool(rules.reserve)}the waste or a pile may go "
        "to a foundation or a pile.",
    ]
    if rules.take_back:
        sentences += _taking_back(rules)
    if rules.forced_wrap and wraps:
        unless = "While" if rules.base in _RANK_NAMES else "Unless the base is Ace, while"
        sentences.append(
            f"{unless} a King or an Ace can continue a foundation, nothing else may move."
        )
    return sentences


def _taking_back(rules: Rules) -> list[str]:
    which = "a foundation" if rules.decks == 1 else "a suit's taller foundation"
    where = "a pile" if rules.spaces == "waste" else "a pile or a space"
    sentences = [
        f"The top card of {which} may be taken back to {where} that takes it, "
        "and then no longer counts."
    ]
    if rules.base_laid:
        sentences.append(f"The {_RANK_NAMES[rules.base]}s that start the foundations stay there.")
    elif rules.base not in _RANK_NAMES:
        sentences.append("The card that set the base stays home.")
    return sentences


def _piles(rules: Rules) -> list[str]:
    wraps = rules.build_on_base or rules.base != "A"
    sentences = [f"Piles build down {_BUILDS[rules.build]}{', and a King goes on an Ace' * wraps}."]
    if not rules.build_on_base:
        base = f"any {_RANK_NAMES[rules.base]}" if rules.base in _RANK_NAMES else "the base rank"
        sentences.append(f"In a pile, nothing may be laid on {base}.")
    if rules.piles > 1:
        whole = "all of a pile's face-up cards" if _has_face_down(rules) else "a whole pile"
        sentences.append(_MOVES[rules.moves].format(whole=whole))
    return sentences


def _spaces(rules: Rules) -> list[str]:
    by_hand = bool(rules.reserve) and not rules.auto_fill
    takes = {
        "waste": f"the top card of the waste{' or the reserve' * by_hand}",
        "any": "whatever may move",
        "king": "only a King" + ", or cards led by one" * (rules.moves != "card"),
    }[rules.spaces]
    if rules.reserve and rules.auto_fill:
        return [
            "A space is filled at once from the reserve.",
            f"Once the reserve is empty, a space takes {takes}, and may stay open.",
        ]
    return [f"A space takes {takes}, and may stay open."]


def _stock(rules: Rules) -> list[str]:
    if not rules.stock:
        return ["No card is left for a stock."]
    pace = "one at a time"
    if rules.draw > 1:
        seen = "them all" if rules.packet == "all" else "a card only when it is on top"
        pace = f"{rules.draw} at a time (fewer at its end), and you see {seen}"
    turned = "When the stock is empty you may turn the waste over, unshuffled"
    if rules.passes == UNLIMITED:
        again = f"{turned}, as often as you like."
    elif rules.passes == 1:
        again = "You go through the stock once: there is no redeal."
    else:
        redeals = counted(int(rules.passes) - 1, "redeal")
        again = f"{turned}: {rules.passes} passes in all, so {redeals}."
    return [f"The stock of {counted(rules.stock, 'card')} is turned onto the waste {pace}.", again]


def _has_face_down(rules: Rules) -> bool:
    return rules.layout == "staircase" and rules.piles > 1


def _below(rank: str) -> str:
    return RANKS[RANKS.index(rank) - 1]
