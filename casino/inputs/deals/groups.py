"""Cards in groups with no labels: rows as they were dealt, piles, or a pack that is only wrapped.

Their sizes tell which.
"""

from itertools import accumulate, chain

from casino.errors import InputError
from casino.inputs.deals.layout import Group, Layout, are_rows, piles_of_rows
from casino.rules import PRESETS, Rules, cards_dealt_home

_PRESET_GAMES = [Rules.preset(name) for name in PRESETS]


def read_groups(
    groups: list[Group], rules: Rules | None, form: str | None, one_line: bool
) -> Group:
    """The pack. On one line, groups that look like no layout are only there for the eye."""
    cards, sizes = list(chain(*groups)), [len(group) for group in groups]
    if form == "pack":
        return cards
    if form is not None:
        return _pile_by_pile(groups, rules or Rules.preset("klondike"), form)
    if len(set(sizes[:-1])) <= 1 and sizes[-1] <= sizes[0]:
        return cards
    # One line in the order of another game's deal is still a pack. Several are that game's table.
    games = [rules] if rules and not one_line else [*filter(None, [rules]), *_PRESET_GAMES]
    if any(_in_dealing_order(sizes, game) for game in games) and "<" not in "".join(cards):
        return cards
    layout = _staircase(groups, rows_too=not one_line or sizes[-1] == 1)
    if layout and (len(layout.piles) > 4 or any(len(layout.stock) == g.stock for g in games)):
        return layout.pack(rules)
    has_parts = any({game.stock, game.reserve or 1} <= set(sizes) for game in games)
    has_steps = len(set(sizes) & set(range(1, 8))) >= 5  # a staircase, with a slip in it
    if one_line and not (has_parts or has_steps):
        return cards
    raise InputError(
        f"groups of {', '.join(map(str, sizes[:12]))}{' ...' * (len(sizes) > 12)} cards can be "
        "read in more than one way; label the parts (reserve:, base:, pile 1:, stock:), "
        "or give --packs-format pack if they are in the order of dealing"
    )


def _in_dealing_order(sizes: list[int], rules: Rules) -> bool:
    """The reserve, the base and the rows come first, each whole. The stock may be cut anywhere."""
    base = cards_dealt_home(rules)
    starts = [[rules.cards - rules.stock]]
    if rules.layout == "staircase":
        starts.append([rules.reserve, base, *range(rules.piles, 0, -1)])
    else:
        starts += [
            [rules.reserve, base, rules.piles],
            [rules.reserve, base + rules.piles],
            [rules.reserve + base, rules.piles],
            [rules.reserve, base, *[1] * rules.piles],
        ]
    wanted = ([size for size in start if size] for start in starts)
    return any(sizes[: len(start)] == start for start in wanted)


def _staircase(groups: list[Group], rows_too: bool) -> Layout | None:
    """The longest run of groups that grow from one card or shrink to it, with the rest around."""
    for length in range(9, 2, -1):
        for start in range(len(groups) - length + 1):
            run = groups[start : start + length]
            if rows_too and are_rows(run):
                run = piles_of_rows(run)
            if are_rows(run[::-1]):
                before, after = groups[:start], groups[start + length :]
                if not after:
                    before, after = [], before
                reserve, home = (before[0] if before else []), list(chain(*before[1:]))
                if len(before) == 1 and len(reserve) == 1:
                    reserve, home = [], reserve
                return Layout(run, list(chain(*after)), reserve, home)
    return None


def _pile_by_pile(groups: list[Group], rules: Rules, form: str) -> Group:
    cards = list(chain(*groups))
    dealt = rules.cards - rules.stock
    stock = cards[dealt:][:: -1 if form == "minimal-klondike" else 1]
    if rules.layout == "flat":
        return cards[:dealt] + stock
    sizes = range(1, rules.piles + 1)
    ends = list(accumulate(sizes, initial=dealt - sum(sizes)))
    piles = [cards[end - size : end] for size, end in zip(sizes, ends[1:], strict=True)]
    if are_rows(groups[: rules.piles]):  # the tallest pile is written first
        piles = groups[: rules.piles][::-1]
    return cards[: ends[0]] + Layout(piles, stock).pack(None)
