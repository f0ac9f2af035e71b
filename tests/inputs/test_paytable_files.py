import re
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino import Hand, InputError, Paytable, View, load_paytable
from casino.inputs.paytables.load import read_paytable
from casino.inputs.paytables.toml_form import toml_lines

TIERS = Paytable(
    price_cents=47_50, tiers_cents={1: 4_00, 11: 5_00, 21: 7_00}, clear_pays_cents=1000_00
)
PAYS = Paytable(pays_cents={10: 50_00, 15: 100_00, 52: 1200_00})
EVERY_COUNT = [f"{cards},{5 * cards}" for cards in range(53)]


@pytest.fixture
def load(tmp_path):
    def read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_paytable(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "price = 47.50\nclear_pays = 1000  # optional\ntiers = { 1 = 4, 11 = 5, 21 = 7 }\n",
        "```toml\nprice = 47.5\nclear_pays = 1000\ntiers = { 1 = 4, 11 = 5, 21 = 7 }\n```",
        "Price: $47.50\nClear pays = $1,000\nTiers = {1 = $4, 11 = $5.00, 21 = $7,}",
        "price = 47.5\ntiers = {\n  21 = 7,  # high\n  1 = 4\n  11 = 5\n}\nclear-pays = 1_000",
        'title = "Mine"\nprice = 47.5\n[tiers]\n1-10 = 4\n11-20 = 5\n21+ = 7\nclear_pays = 1000',
        "[paytable]\nprice = '47.50'\nclear_pays = 1e3\n[paytable.tiers]\n0 = 4\n11 = 5\n21 = 7",
    ],
)
def test_tiers_as_people_type_them(load, text):
    assert load("a.toml", text) == load("a.txt", text.replace("\n", "\r\n"), "utf-16") == TIERS


@pytest.mark.parametrize(
    "text",
    [
        "cards,pays\n10,50\n15,100\n52,1200\n",
        '\ufeffMy game, draft 2,\n,\nCARDS,Pays\n\n10,$50.00\n,\n15,$100.00\n52,"$1,200.00"\n',
        "Cards home;Payout ($)\n52;1,200\n15;100\n10;50\n",
        "note\tpays\tcards\nlow\t $50.00 \t10\n\t100\t15.0\ntop\t$1,200\t52\n",
        "cards, pays\n10, $50\n15, $100\n52, 1200\n",
        "# Cards,Pays\n10,50\n# the middle, and the top\n15,100\n52,1200\nSubject to change\n",
        "Rank,Cards,Pays\n#1,52,1200\n2,15,100\n3rd prize,10,50\n",
        ",cards,pays,Chance,Net\n0,10,50,0.3,$0\n1,15,100,4%,$50\n2,52,1200,1 in 900,$1150\n",
        'Date,2025-01-05 12:30\nHand,Cards,Pays\n"a\npush",10,50\n,15,100\nAll 52 cards,52,1200\n',
        "Pays,\n" + "0,\n" * 10 + "50,\n" * 5 + "100,\n" * 37 + "1200,\n",
        "Pays\n" + "0\n" * 10 + "50\n" * 5 + "100\n" * 37 + "1,200\n",
        ",cards,pays,\n,0-9, $-   ,\n,10–14,50,\n,15 to 51,100,\n,52 cards,1200,\n",
        "cards,pays\n10+,50\n15 or more,100\nCards,Pays\n52,1200\n",
        "Draft\nPays\n" + "0\n" * 10 + "$50\n" * 5 + "100\n" * 37 + '"$1,200.00"\n',
    ],
)
def test_pays_as_spreadsheets_save_them(load, text):
    assert load("a.csv", text) == PAYS


@pytest.mark.parametrize(
    "text",
    [
        "Pack price,$30\nClear pays,$1000\nCards,Pays\n10,50\n15,100",
        "Cards,Pays,,Price,$30\n10,50,,Clear pays:,1000\n15,100,,,",
        "Cards;Pays\n10;50\n15;100\nClear;1,000\n\nPrice;30",
    ],
)
def test_a_sheet_gives_its_own_price_and_prize(load, text):
    assert load("a.csv", text) == Paytable(
        price_cents=30_00, pays_cents={10: 50_00, 15: 100_00}, clear_pays_cents=1000_00
    )


BSD = Paytable(price_cents=52_00, instalments_cents=(13_00, 13_00, 26_00), redeal_fee_cents=5_00)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", "instalments = [13, 13, 26]\nredeal_fee = 5\nper_card = 5"),
        (
            "a.toml",
            "price = 52\ninstalments = [\n  13,  # deal\n  13.0,\n  '26',\n]\nredeal_fee = 5",
        ),
        ("a.txt", "Installments: [$13, $13, $26]  # BSD\nRe-deal fee: $5\nSuit bonus: 0"),
        ("a.txt", "Instalments: $13, $13 and $26\nredeal-fee = 5"),
        ("a.toml", "instalment = 13 + 13 + 26\nredeal_fee = 5"),
        ("a.toml", "instalments = 13,13,26\nredeal_fee = 5"),
        ("a.toml", "instalments = $13 $13 $26\nredeal_fee = 5"),
        ("a.csv", "BSD\nInstalments,13,13,26,as in the manual\nRedeal fee,$5.00,,\nPer card,5,,"),
        ("a.csv", 'Setting,Value\ninstallments,"[13, 13, 26]",paid,in turn\nredeal_fee,5'),
        ("a.csv", "Instalments;13/13/26\nFee per redeal;5\nPrice;52"),
    ],
)
def test_terms_as_people_type_them(load, name, text):
    assert load(name, text) == BSD == load_paytable(" BSD")


@pytest.mark.parametrize(
    "text",
    [
        "Instalments,13,13,26\nSuit bonus,$20\nCards,Pays\n10,50",
        "Cards,Pays\n10,50\nInstalments,13,13,26\nSuit bonus,20",
        "Cards,Pays,,Instalments,13,13,26\n10,50,,Suit bonus,20",
    ],
)
def test_terms_may_stand_anywhere_on_a_sheet(load, text):
    assert load("a.csv", text) == Paytable(
        instalments_cents=BSD.instalments_cents, suit_bonus_cents=20_00, pays_cents={10: 50_00}
    )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("[13,100,260]", (13, 100, 260)),
        ("[1,300, 1,300, 2,600]", (1300, 1300, 2600)),
        ("$1,000 $0 $500", (1000, 0, 500)),
    ],
)
def test_a_comma_parts_instalments_or_marks_thousands(text, parts):
    assert load_paytable(f"instalments={text}").in_dollars()["instalments"] == list(parts)


def test_terms_alone_amend_a_wager_and_a_pay_for_cards_replaces_it():
    def repriced(base, text):
        return read_paytable(None, None, None, base, text)

    assert repriced(None, "redeal_fee=2") == Paytable(redeal_fee_cents=2_00)
    assert repriced(TIERS, "suit_bonus=9") == replace(TIERS, suit_bonus_cents=9_00)
    assert repriced(BSD, "redeal_fee=2") == replace(BSD, redeal_fee_cents=2_00)
    assert repriced(TIERS, "bsd; per_card=6") == replace(BSD, per_card_cents=6_00)
    assert repriced(None, "instalments=[13,13,26], redeal_fee=5") == BSD
    assert repriced(BSD, "instalments=[]") == replace(BSD, instalments_cents=())
    assert repriced(BSD, "instalments=[1,2,3]").describe(1).startswith("$6 a pack in parts of $1")
    assert repriced(BSD, "price=9; redeal_fee=0") == Paytable(price_cents=9_00)
    assert repriced(BSD, "per_card=5") == Paytable(price_cents=52_00)
    assert read_paytable(52, 6, 500, TIERS, "bsd") == replace(
        BSD, per_card_cents=6_00, clear_pays_cents=500_00
    )


@pytest.mark.parametrize("price", [50, 20])
def test_a_price_against_the_instalments_is_refused_with_a_fix_that_works(price):
    with pytest.raises(InputError, match=r"add up to \$52") as refusal:
        read_paytable(price, None, None, BSD)
    fixed = load_paytable(str(refusal.value).split("'")[1])
    assert (fixed.price_cents, fixed.redeal_fee_cents) == (100 * price, 5_00)


def test_a_wagers_name_never_hides_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"no wager or file named 'bds'; .* bsd"):
        load_paytable("bds")
    (tmp_path / "bsd").write_text("per_card = 7")
    with pytest.raises(InputError, match=r"write \./bsd for the file") as refusal:
        load_paytable("bsd")
    assert load_paytable(str(refusal.value).split("'")[1]) == BSD
    assert load_paytable("./bsd") == Paytable(per_card_cents=7_00)


def test_a_row_may_name_the_clear(load):
    table = load("a.csv", "cards,pays\n10,50\nClear,900")
    assert [table.payout(cards, 2) for cards in (9, 52, 104)] == [0, 50_00, 900_00]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.csv", "cards,pays\n10,50\n\n10,60", "line 4: 10 cards is listed twice, also on line 2"),
        ("a.csv", "cards,pays\n10-15,50\n15+,60", "line 3: 15 cards is listed twice"),
        ("a.csv", "cards,pays\n10,50\n15,-5", "line 3: .* negative"),
        ("a.csv", "cards,pays\n10,($5.00)", "line 2: .* negative"),
        ("a.csv", "cards,pays\n10,50\n11,\n12,60", "line 3: .* 11 cards is empty, .* gap"),
        ("a.csv", "cards,pays\n10,50\n,60", "line 3: '' is no count"),
        ("a.csv", "cards,pays\n1-9,5\n12+,60", "line 3: .*gap.* 10 to 11 cards"),
        ("a.csv", "cards,pays\n1-9,5\n10-20,60", "line 3: the table ends at 20"),
        ("a.csv", "\n".join(["cards,pays", *EVERY_COUNT[:17], *EVERY_COUNT[18:]]), "19: .*gap.*17"),
        ("a.csv", "cards,pays\n14-Oct,50", "line 2: '14-Oct' is no count"),
        ("a.csv", "cards,pays\n10.5,50", "line 2: a count of cards cannot be"),
        ("a.csv", "cards,pays\n105,50", "line 2: .* from 0 to 104"),
        ("a.csv", "cards;pays\n10;47,50", "line 2: .* ambiguous"),
        ("a.csv", "cards,pays\n10,47,50", "line 2: '50', in column 3"),
        ("a.csv", "cards,pays,note\n52,$1,200.00", "line 2: .* put quotes"),
        ("a.csv", "pays,cards\n$1,200,52", "line 2: .* put quotes"),
        ("a.csv", "cards,pays,payout\n10,5,6", "line 1: two columns could be the pays"),
        ("a.csv", "cards,pays\n5,10\n#REF!,50", "line 3: '#REF!' is no count"),
        ("a.csv", "cards,pays\n5,10\n#REF!,", "line 3: '#REF!', in column 1"),
        ("a.csv", "cards,pays\n5,10\n# 10,50", "line 3: '50', in column 2"),
        ("a.csv", "cards,pays\n5,10\nten,fifty", "line 3: 'ten' is no count"),
        ("a.csv", "cards,pays\n10,50,100\n15,100", "line 2: '100', in column 3"),
        ("a.csv", "cards,pays,note\n10,50,push\n52,1,200", "line 3: '200', in column 3"),
        ("a.csv", "cards,pays,odds\n10,50,\n52,1,200", "line 3: '200', in column 3"),
        ("a.csv", "cards,pays,price\n10,50,30", "line 1: 'price', in column 3"),
        ("a.csv", "cards,pays,note\n52,50,and $900 more", "line 2: .* in column 3"),
        ("a.csv", 'cards,pays,note\n10,50,"push\n15,100,', "line 2: .* in column 3"),
        ("a.csv", "5,10\ncards,pays\n10,50", "line 1: '5', in column 1"),
        ("a.csv", "cards,pays,note\n52,50,plus 900", "line 2: 'plus 900'"),
        ("a.csv", "cards,pays,bonus\n52,50,x2", "line 2: 'x2'"),
        ("a.csv", "cards,pays\n10,50\n# 20;200", "line 3: '# 20;200'"),
        ("a.csv", "Price: thirty\ncards,pays\n10,50", "line 1: 'Price: thirty'"),
        ("a.csv", "cards,pays\n" + "note\n" * 1000, "limit of 1,000 rows"),
        ("a.csv", "Entry is 30\ncards,pays\n10,50", "line 1: 'Entry is 30'"),
        ("a.csv", "All in cents\ncards,pays\n10,5000", "line 1: 'All in cents'"),
        ("a.csv", "cards,pays\n10,50\npays,cards\n100,15", "line 3: 'pays' is no count"),
        ("a.csv", "Price,30\ncards,pays\n10,50\nPrice,40", "line 4: price is set twice"),
        ("a.csv", "cards,pays\n10-52+,50", "line 2: .* is no count"),
        ("a.csv", "cards ≤,pays\n10,50", "no row names the columns"),
        ("a.csv", "cards,pays (%)\n10,50", "no row names the columns"),
        ("a.csv", "number,pays\n" + "\n".join(EVERY_COUNT), "no row names the columns"),
        ("a.toml", "pays = { 10 = 50, #52 = 900, 15 = 100 }", "line 1: this is not TOML"),
        ("a.toml", "per_card = 5\ntitle = Friday; price = 30", "line 2: this is not TOML"),
        ("a.toml", "per_card = 5\n[description]\n10 = 50", "line 2: a paytable has no"),
        ("a.toml", "tiers = { 0 = 3, 1 = 4 }", "line 1: 1 card is listed twice"),
        ("a.csv", "10,50\n15,100", "no row names the columns"),
        ("a.csv", "pays\n" + "5\n" * 50, "has 50 pays"),
        ("a.csv", "pays\n0\n" + "5\n" * 51, "may start at 1 card, or at 0"),
        ("a.csv", "cards,pays\n", "no rows"),
        ("a.csv", "", "no row names"),
        ("a.toml", "price = 5\ntiers = { 5 = 4, 11 = 5 }", "line 2: .*gap.* 1 to 4 cards"),
        ("a.toml", "price = 5\npays = { 5 = 4, 5 = 6 }", "line 2: .* twice"),
        ("a.toml", "[pays]\n5 = 4\n05 = 6", "line 3: 5 cards is listed twice"),
        ("a.toml", "[pays]\n5 = 4\n6 = -1", "line 3: .* negative"),
        ("a.toml", "per_card = 5\npays = { 5 = 4 }", "line 2: .* keep one"),
        ("a.toml", "price = 0\nper_card = 5", "line 1: the price cannot be"),
        ("a.toml", "price = 5\nteirs = { 1 = 4 }", "line 2: .* did you mean tiers"),
        ("a.toml", "pays = [1, 2]", "line 1: pays is a table"),
        ("a.toml", "pays = { 1 = [2] }", "line 1: the pay for 1 card cannot be"),
        ("a.toml", "price = 50", "does not say what cards pay"),
        ("a.toml", "price = 50\ntiers = { 1 = 4", "not TOML"),
        ("a.toml", "x" * 1_000_001, "over the limit"),
        ("a.toml", "price = 50\ninstalments = [13, 13, 26]", "line 2: .* leave out the price"),
        ("a.toml", "instalments = [13, 39]", "line 1: .* give three amounts"),
        ("a.toml", "instalments = [1,000, 39]", "line 1: .* give three amounts"),
        ("a.toml", "instalments = 13,50 13,50 25,00", "line 1: .* ambiguous"),
        ("a.toml", "instalments = [13, -1, 26]", "line 1: .* negative"),
        ("a.toml", "instalments = [0, 0, 0]", "line 1: the price cannot be"),
        ("a.toml", "instalments =", "line 1: .* give three amounts"),
        ("a.toml", "redeal_fee = [5, 10]", "line 1: redeal_fee cannot be"),
        ("a.toml", "redeal_fee = 5\nper_crad = 6", "line 2: .* did you mean per_card"),
        ("a.csv", "Instalments,13,13,26,5", "line 1: '5', in column 5"),
        ("a.csv", "Instalments,13,39", "line 1: .* give three amounts"),
        ("a.csv", "Redeal fee,5\n10,50", "line 2: '10', in column 1"),
        ("a.csv", "Redeal fee,5\ncards,pays", "no rows"),
        ("a.csv", "Redeal fee,5\nSuit bonus,", "line 2: 'Suit bonus'"),
        ("a.csv", "Per card,5\ncards,pays\n10,50", "both say what cards pay"),
        ("a.csv", "Instalments of 13 13 26\ncards,pays\n10,50", "line 1: .* left out"),
        ("a.xlsx", "PK", "save its sheet as CSV"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_table_is_refused_by_line(load, name, text, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        load(name, text)
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_options_override_a_file_and_a_file_keeps_only_the_old_price():
    sheet = "pays = {10 = 50, 15 = 100, 52 = 1200}"
    assert read_paytable(None, None, None, TIERS, sheet) == load_paytable(sheet, price=47.5)
    assert read_paytable(52, None, 9, None, f"price = 1; {sheet}").payouts(1)[51:] == [100_00, 9_00]
    assert read_paytable(50, 6, None, PAYS) == Paytable(per_card_cents=6_00)
    with pytest.raises(InputError, match="both say what cards pay"):
        read_paytable(None, 6, None, None, sheet)


def test_a_misspelt_setting_is_not_taken_for_a_file():
    with pytest.raises(InputError, match="did you mean instalments"):
        load_paytable("instalmets=[13, 13, 26]")


def test_long_settings_are_not_cut_short():
    with pytest.raises(InputError, match="over 2,000 characters"):
        load_paytable(f"per_card = 5;{' ' * 2000}price = 30")


#: Valid files, in which every number is a count or an amount.
SHEETS = [
    "Cards,Pays\n5,10\n10,50\n15,100",
    "Saturday table,\nCards,Pays\n0-7,$5\n8-11,$45\n12+,$80\nClear,$900",
    "Pack price,$30\nClear pays,$900\n\n# Cards,Pays\n10,50\n# a remark\n15,100\nThe end",
    "Cards,Pays,,Price,$30\n10,50,,Clear,900\n15,100,,,",
    "Name,Pays,Cards,Note\n#top,900,40,rare\n#next,100,15,\nlast,50,10,push",
    "Instalments,13,14,26\nRedeal fee,5\nPer card,6",
    "Cards,Pays\n10,50\nInstalments,13,14,26\nSuit bonus,20",
    "Pays\n" + "\n".join(str(5 * cards + 1) for cards in range(53)),
]
SETTINGS = [
    "price = 30\nclear_pays = 900  # rare\npays = { 5 = 10, 10 = 50, 15 = 100 }",
    "Title: Mine\nPrice: $30\n[tiers]\n1-10 = 4\n11-20 = 5\n21+ = 7\nclear_pays = 900",
    "[paytable]\ntiers = {\n  1 = 4,  # low\n  11 = 5\n}\nprice = 30",
    "instalments = [13, $14, 26]\nredeal_fee = 5\nsuit_bonus = 20",
]
FILES = [("a.csv", sheet.replace(",", mark)) for sheet in SHEETS for mark in ",;\t"]
FILES += [("a.toml", text) for text in SETTINGS]


def outcome(load, name, text):
    try:
        return load(name, text)
    except InputError:
        return "refused"


@pytest.mark.parametrize(("name", "text"), FILES, ids=range(len(FILES)))
@settings(max_examples=3)
@given(step=st.integers(1, 40))
def test_a_change_to_any_number_changes_the_paytable_or_is_refused(load, name, text, step):
    before, numbers = load(name, text), list(re.finditer(r"\d+", text))
    for number in numbers if len(numbers) < 20 else numbers[step::20]:
        for new in (int(number[0]) + step, "#REF!", f"#{number[0]}", f"<{number[0]}"):
            if name == "a.csv" or "#" not in str(new):  # in TOML that makes a comment
                changed = f"{text[: number.start()]}{new}{text[number.end() :]}"
                assert outcome(load, name, changed) != before, changed


@pytest.mark.parametrize("text", SHEETS[:-1], ids=range(len(SHEETS) - 1))
@settings(max_examples=6)
@given(
    form=st.sampled_from(["{}", "${}", "{}.50", "{} USD", "Price: {}", "{} cards", "#${} extra"]),
    number=st.integers(101, 899),
    mark=st.sampled_from(",;\t"),
)
def test_an_amount_in_any_cell_changes_the_paytable_or_is_refused(load, text, form, number, mark):
    before, rows = load("a.csv", text), [line.split(",") for line in f"\n{text}\n".split("\n")]
    for line, column in product(range(len(rows)), range(7)):
        grid = [row + [""] * (7 - len(row)) for row in rows]
        grid[line][column] = form.format(number)
        changed = "\n".join(map(mark.join, grid))
        assert outcome(load, "a.csv", changed) != before, changed


cents = st.integers(0, 5000_00)
steps = st.dictionaries(st.integers(1, 104), cents, max_size=60)
paytables = st.builds(
    lambda price, terms, clear, kind, first, rest: Paytable(
        **price, **terms, clear_pays_cents=clear, **{kind: {**rest, 1: first}}
    ),
    st.fixed_dictionaries({"price_cents": st.integers(1, 100_00)})
    | st.fixed_dictionaries({"instalments_cents": st.tuples(cents, st.integers(1, 99_00), cents)}),
    st.dictionaries(st.sampled_from(["redeal_fee_cents", "suit_bonus_cents"]), cents),
    st.none() | cents,
    st.sampled_from(["tiers_cents", "pays_cents"]),
    cents,
    steps,
)


@given(paytables)
def test_a_paytable_comes_back_from_all_that_prints_it(paytable):
    words = paytable.as_options()
    given = dict(zip(words[::2], words[1::2], strict=True))
    amounts = map(given.get, ("--price", "--per-card", "--clear-pays"))
    assert read_paytable(*amounts, Paytable(), given.get("--paytable")) == paytable
    assert eval(repr(paytable)) == paytable
    assert read_paytable(None, None, None, BSD, "\n".join(toml_lines(paytable))) == paytable
    in_json = {key: value for key, value in paytable.in_dollars().items() if value is not None}
    assert (
        load_paytable("; ".join(f"{k}={v}".replace("'", "") for k, v in in_json.items()))
        == paytable
    )
    assert View.parse(Hand("casino", 1, paytable).view().to_text()).paytable == paytable
