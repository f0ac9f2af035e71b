"""Deals as other programs and people write them. The writers here lay out the table themselves."""

import json

import pytest

from casino import InputError, Rules
from casino.engine.shuffle import deal_pack
from casino.inputs import read_packs

KLONDIKE, CANFIELD = Rules.preset("klondike"), Rules()
PACKS = [deal_pack(8), deal_pack(9)]
PACK = " ".join(map(str, PACKS[0]))


def klondike(pack):
    cards = iter(map(str, pack))
    rows = [[next(cards) for _ in range(size)] for size in range(7, 0, -1)]
    piles = [[rows[row][pile - row] for row in range(pile + 1)] for pile in range(7)]
    return {"rows": rows, "piles": piles, "stock": list(cards)}


def canfield(pack):
    cards = list(map(str, pack))
    return {"reserve": cards[:13], "base": cards[13:14], "row": cards[14:18], "stock": cards[18:]}


def digits(pack, gap=""):
    return gap.join(f"{card.rank:02}{'CDHS'.index(card.suit) + 1}" for card in pack)


def lines(groups, between="\n", gap=" "):
    return between.join(gap.join(group) for group in groups)


def marked(pile):
    return [*(f"<{card}>" for card in pile[:-1]), pile[-1]]


def tens(cards):
    return [card.replace("T", "10") for card in cards]


def solvitaire(piles, stock, **_):
    piles = [tens(pile) for pile in piles]
    piles = [[*map(str.lower, pile[:-1]), pile[-1]] for pile in piles]
    return {"tableau piles": piles, "stock": tens(stock[::-1])}


def solvitaire_canfield(reserve, base, row, stock):
    parts = {"foundations": tens(base), "reserve": tens(reserve), "stock": tens(stock[::-1])}
    return {"tableau piles": [[card] for card in tens(row)], **parts}


def printed_by_solvitaire(**parts):
    """Its own output wraps the reserve and each foundation in a list, and has "" for none."""
    layout = solvitaire_canfield(**parts)
    wrapped = {"reserve": [layout["reserve"]], "foundations": ["", layout["foundations"], "", ""]}
    return json.dumps(layout | wrapped | {"waste": ""}, indent=4)


def board(piles, stock, **_):
    return f"Talon: {' '.join(stock)}\n{lines(map(marked, piles))}"


KLONDIKE_FORMS = {
    "board": board,
    "board, titled": lambda **t: "Game 7\n" + board(**t) + "\n",
    "board, with colons": lambda **t: board(**t).replace("\n", "\n: "),
    "board, with tens": lambda **t: board(**t).replace("T", "10").replace("10alon", "Talon"),
    "board, with foundations": lambda **t: board(**t).replace(
        "\n", "\nFoundations: H-0 C-0 D-0 S-0\nWaste:\n", 1
    ),
    "board, on one line": lambda **t: board(**t).replace("\n", " | "),
    "solvitaire": lambda **t: json.dumps(solvitaire(**t)),
    "solvitaire, indented": lambda **t: json.dumps(solvitaire(**t), indent=2),
    "solvitaire, labelled": lambda **t: "Deal 3: " + json.dumps(solvitaire(**t), indent=2),
    "ranks as numbers": lambda **t: json.dumps(solvitaire(**t)).replace('"K', '"13'),
    "lonelybot": lambda **t: json.dumps(solvitaire(**t) | {"waste": [], "foundation": [[]] * 4}),
    "rows": lambda rows, stock, **_: lines([*rows, stock]),
    "rows, with commas": lambda rows, stock, **_: lines([*rows, stock], gap=","),
    "rows, indented": lambda rows, stock, **_: lines([*rows, [], stock], "\n   ", "  "),
    "rows, stock first": lambda rows, stock, **_: lines([stock, *rows]),
    "rows, stock labelled": lambda rows, stock, **_: lines([*rows, ["Stock:"], stock]),
    "rows, stock in threes": lambda rows, stock, **_: lines(
        [*rows, *(stock[i : i + 3] for i in range(0, 24, 3))]
    ),
    "rows, numbered": lambda rows, stock, **_: lines(
        [*([f"Row {n}:", *row] for n, row in enumerate(rows, 1)), ["stock", *stock]]
    ),
    "rows, with bars": lambda rows, stock, **_: lines([*rows, stock], " | "),
    "piles": lambda piles, stock, **_: lines([*piles, stock]),
    "piles on one line, stock on the next": lambda piles, stock, **_: (
        lines(piles, " | ") + "\n" + " ".join(stock)
    ),
    "piles, marked": lambda piles, stock, **_: lines([*map(marked, piles), stock]),
    "piles, stock first": lambda piles, stock, **_: lines([stock, *piles], " | "),
    "piles, numbered": lambda piles, stock, **_: lines(
        [*([f"Pile {n}:", *pile] for n, pile in enumerate(piles, 1)), ["Stock:", *stock]]
    ),
    **{
        f"piles, between {between!r}": lambda piles, stock, between=between, gap=gap, **_: lines(
            [*piles, stock], between, gap
        )
        for between, gap in [(" | ", " "), (", ", " "), (";", ","), (" / ", " "), ("\t", " ")]
    },
    "piles, two spaces apart": lambda piles, stock, **_: lines([*piles, stock], "  "),
    "piles two spaces apart, and a bar": lambda piles, stock, **_: (
        lines(piles, "  ") + " | " + " ".join(stock)
    ),
    "piles, run together": lambda piles, stock, **_: lines([*piles, stock], " ", ""),
    "piles, as JSON": lambda piles, stock, **_: json.dumps([*piles, stock]),
    "piles, as indented JSON": lambda piles, stock, **_: json.dumps([*piles, stock], indent=1),
    "piles, as Python": lambda piles, stock, **_: str([*piles, stock]),
    "piles, in columns": lambda piles, stock, **_: (
        "id,stock,"
        + ",".join(f"pile{n}" for n in range(1, 8))
        + f"\n1,{lines([stock, *piles], ',')}"
    ),
    "piles, in one cell": lambda piles, stock, **_: f'id,deal\n1,"{lines([*piles, stock])}"',
}
CANFIELD_FORMS = {
    "rows": lambda **t: lines(t.values()),
    "rows, with bars": lambda **t: lines(t.values(), " | "),
    "base beside the piles": lambda reserve, base, row, stock: lines([reserve, base + row, stock]),
    "labelled": lambda reserve, base, row, stock: lines(
        [["Tableau:", *row], ["Stock:", *stock], ["Base:", *base], ["Reserve:", *reserve]]
    ),
    "board": lambda reserve, base, row, stock: lines(
        [["Talon:", *stock], ["Foundations:", *base], ["Reserve:", *marked(reserve)], *zip(row)]
    ),
    "solvitaire": lambda **t: json.dumps(solvitaire_canfield(**t)),
    "printed by solvitaire": printed_by_solvitaire,
    "in columns": lambda reserve, base, row, stock: (
        "base;stock;reserve;tableau\n" + lines([base, stock, reserve, row], ";")
    ),
}
ANY_RULES = {
    "digits": lambda pack: digits(pack),
    "digits in threes": lambda pack: digits(pack, " "),
    "digits, labelled": lambda pack: f"Deal 12: {digits(pack)}",
    "digits, in a column": lambda pack: f'seed,deal,result\n7,"{digits(pack)}",Solved',
    "wrapped": lambda pack: lines([list(map(str, pack[i : i + 13])) for i in range(0, 52, 13)]),
    "a card a line": lambda pack: "\n".join(map(str, pack)),
    "indented JSON": lambda pack: json.dumps(list(map(str, pack)), indent=2),
    "a JSON object": lambda pack: json.dumps({"deal": 3, "pack": " ".join(map(str, pack))}),
}


@pytest.fixture
def read(tmp_path):
    def read(text, rules=KLONDIKE, form=None):
        (tmp_path / "deals.txt").write_text(text, encoding="utf-8")
        return list(read_packs(tmp_path / "deals.txt", rules, form))

    return read


@pytest.mark.parametrize("rules_given", [True, False])
@pytest.mark.parametrize("form", KLONDIKE_FORMS)
def test_klondike_layouts(read, form, rules_given):
    text = "\n".join(KLONDIKE_FORMS[form](**klondike(pack)) for pack in PACKS)
    assert read(text, KLONDIKE if rules_given else 1) == PACKS


@pytest.mark.parametrize("rules_given", [True, False])
@pytest.mark.parametrize("form", CANFIELD_FORMS)
def test_canfield_layouts(read, form, rules_given):
    text = "\n".join(CANFIELD_FORMS[form](**canfield(pack)) for pack in PACKS)
    assert read(text, CANFIELD if rules_given else 1) == PACKS


@pytest.mark.parametrize("rules", [CANFIELD, KLONDIKE], ids=["canfield", "klondike"])
@pytest.mark.parametrize("form", ANY_RULES)
def test_packs_in_the_order_of_dealing(read, form, rules):
    assert read("\n".join(map(ANY_RULES[form], PACKS)), rules) == PACKS


@pytest.mark.parametrize("indent", [None, 2])
def test_json_lists_of_deals(read, indent):
    layouts = [solvitaire(**klondike(pack)) for pack in PACKS]
    assert read(json.dumps(layouts * 200, indent=indent)) == PACKS * 200
    assert read(json.dumps([list(map(str, pack)) for pack in PACKS], indent=indent)) == PACKS


def test_forms_may_be_mixed(read):
    table = klondike(PACKS[0])
    forms = [digits(PACKS[0]), PACK, board(**table), json.dumps(solvitaire(**table)), PACK]
    assert read("\n".join(forms)) == [PACKS[0]] * 5


def test_base_cards_that_are_laid_first_may_be_left_out(read):
    cards = [str(card) for card in PACKS[0] if card.rank != 2]
    text = lines([["Reserve:", *cards[:13]], cards[13:17], ["Stock:", *cards[17:]]])
    first, second = read(f"{text}\n{text}", Rules.preset("storehouse"))
    assert [str(card) for card in first if card.rank != 2] == cards
    assert first == second


def test_a_cell_may_hold_a_line_end(read):
    assert (
        read(f'deal,player,pack\n1,"Ann, Lee\nsaid ""7H""",{PACK}\n2,Bo,{PACK}') == [PACKS[0]] * 2
    )


def test_the_format_settles_what_the_text_cannot(read):
    table = klondike(PACKS[0])
    piles = lines(table["piles"], " ")
    assert read(f"{piles} {' '.join(table['stock'])}", form="piles") == [PACKS[0]]
    assert read(f"{piles} {' '.join(table['stock'][::-1])}", form="minimal-klondike") == [PACKS[0]]
    assert read(lines([*table["piles"][::-1], table["stock"]]), form="piles") == [PACKS[0]]
    cards = PACK.split()
    assert read(lines([cards[:34], cards[34:47], cards[47:]]), CANFIELD, "pack") == [PACKS[0]]
    with pytest.raises(InputError, match="no packs format 'pile'; did you mean"):
        read(PACK, form="pile")


K, C = klondike(PACKS[0]), canfield(PACKS[0])
NAMES = ["clubs", "diamonds", "hearts", "spades"]
REFUSED = {
    "another game's board": (board(**K), CANFIELD, "canfield does not deal .*--rules klondike"),
    "another game's piles": (lines([*K["piles"], K["stock"]], "|"), CANFIELD, "--rules klondike"),
    "another game's JSON": (json.dumps(solvitaire_canfield(**C)), KLONDIKE, "--rules canfield"),
    "parts in another order": (
        lines([C["row"], C["base"], C["reserve"], C["stock"]], " | "),
        CANFIELD,
        "groups of 4, 1, 13, 34 cards can be read in more than one way.*--packs-format",
    ),
    "piles before the base": (
        lines([C["reserve"], C["row"], C["base"], C["stock"]]),
        CANFIELD,
        "more than one way",
    ),
    "piles from the top": (
        lines([*(marked(pile)[::-1] for pile in K["piles"]), K["stock"]]),
        KLONDIKE,
        "pile 2 ends with a face-down card",
    ),
    "a hand in progress": (
        json.dumps(solvitaire(**K) | {"waste": ["7H"]}),
        KLONDIKE,
        "not a fresh deal.*--position",
    ),
    "a board short of a card": (board(**K).replace("8D ", ""), KLONDIKE, "51 cards: missing 8D"),
    "a Python dictionary": (str(solvitaire(**K)), 1, "not valid JSON"),
    "JSON with no start": (json.dumps(solvitaire(**K), indent=1)[1:], 1, "not valid JSON"),
    "piles with a slip": (
        lines([*K["piles"], K["stock"]], " | ").replace("3C AD", "3C | AD"),
        KLONDIKE,
        "more than one way",
    ),
    "cut JSON": (json.dumps(solvitaire(**K))[:-9], KLONDIKE, "the JSON is not valid"),
    "other JSON": (json.dumps({"cols": K["piles"], "stock": K["stock"]}), 1, '"tableau piles"'),
    "deep JSON": ('{"stock": ' + "[" * 5000 + "]" * 5000 + "}", 1, "nested too deep"),
    "a lost zero": (digits(PACKS[0])[1:], 1, "155 digits"),
    "a fifth suit": ("035" + digits(PACKS[0])[3:], 1, "card 1 of the digit string is 035"),
    "a rounded number": ("3.30521E+154", 1, "a spreadsheet has rounded"),
    "an open quote": (f'deal,pack\n1,"{PACK}\n', 1, "line 2: a quoted cell does not end"),
    "reversed columns": (",".join(f"c{n}" for n in range(52, 0, -1)), 1, "out of order"),
    "shuffled columns": (",".join(f"c{c.code + 1}" for c in PACKS[0]), 1, "out of order"),
    "too many titles": (
        "\n".join(f"title {'a' * (n % 30)} {'b' * (n // 30)} c" for n in range(200)),
        1,
        "limit of 100",
    ),
    **{
        f"unknown notation: {name}": (gap.join(map(spell, PACKS[0])), 1, "line 1: .*notation")
        for name, gap, spell in [
            ("letters", "", lambda c: chr(65 + c.code + 6 * (c.code > 25))),
            ("hex", "", lambda c: f"{c.code:02x}"),
            ("names", ", ", lambda c: f"{c.rank} of {NAMES[c.code % 4]}"),
            ("long codes", " ", lambda c: f"{c.suit}_{c.rank:03}"),
            ("pictures", "", lambda c: chr(0x1F0A0 + 16 * (c.code % 4) + c.rank)),
        ]
    },
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_cannot_be_read_for_sure_is_refused_and_never_skipped(read, fault):
    text, rules, reason = REFUSED[fault]
    with pytest.raises(InputError, match=reason):
        read(f"{text}\n{PACK}", rules)


def test_two_packs_are_not_taken_for_the_halves_of_a_double_one(read):
    with pytest.raises(InputError, match="line 1: the pack has 52 cards"):
        read(f"{PACK}\n{PACK}", Rules.preset("variegated"))


@pytest.mark.parametrize("pad", [str.ljust, str.rjust])
def test_cards_padded_into_columns_are_not_in_groups(read, pad):
    cards = [str(card) for card in PACKS[0] if card.rank != 10]
    for place, ten in zip((1, 3, 5, 18), ("10C", "10D", "10H", "10S"), strict=True):
        cards.insert(place - (pad is str.ljust), ten)
    (pack,) = read(" ".join(pad(card, 3) for card in cards), CANFIELD)
    assert tens(map(str, pack)) == cards
