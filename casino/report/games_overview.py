"""The overview of several games: one table across them, its headline and its cautions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from casino.report import cautions, cells, stronger_policies, tables, wording
from casino.report.model import Block, Cell, DataTable, Paragraph, named
from casino.report.varied_options import GameSet
from casino.stats.analysis import Analysis
from casino.stats.estimates import CEILING
from casino.stats.fair_ceiling import FAIR_CEILING
from casino.stats.intervals import Estimate
from casino.support.phrases import format_ranges
from casino.support.progress import map_with_progress

#: Up to so many games that were not swept are each told in full.
_FEW = 5
#: Of more than twice so many policies, a narrow terminal shows only these.
_STRONGEST = 3


def needs_overview(games: Sequence[Analysis]) -> bool:
    """Whether the table stands for them, in place of an account of each."""
    swept = any(run.swept for game in games for run in game.runs)
    return len(games) > (1 if swept else _FEW)


def title(varied: GameSet) -> str:
    """`27 games of canfield`."""
    return f"{len(varied.variants):,} games" + (f" of {varied.base}" if varied.base else "")


def table(varied: GameSet) -> DataTable:
    """Tabulate the house edge by game and player."""
    rows = [
        [tables.measure(each.players.get(name), "House edge") for name in varied.players]
        for each in varied.variants
    ]
    columns = list(varied.players)
    if any(each.game.fair for each in varied.variants):
        columns += [FAIR_CEILING, "Verdict"]
        for row, each in zip(rows, varied.variants, strict=True):
            row += [_fair_edge(each.game), Cell(each.game.verdict.word)]
    whole = by_game(varied, "House edge by rules and policy", columns, rows)
    weaker = [name for name in varied.players if name != CEILING][_STRONGEST:]
    if len(weaker) <= _STRONGEST:
        return whole
    kept = [n for n, name in enumerate(columns) if name not in weaker]
    title = f"House edge by rules, against the {_STRONGEST} strongest policies"
    fewer = by_game(varied, title, [columns[n] for n in kept], [[r[n] for n in kept] for r in rows])
    return replace(whole, brief=fewer)


def _fair_edge(game: Analysis) -> Cell:
    is_looser = game.fair and not tables.shows_fair(game)
    return Cell("looser") if is_looser else tables.measure(game.fair, "House edge")


def by_game(
    varied: GameSet, title: str, columns: Sequence[str], figures: Sequence[Sequence[Cell]]
) -> DataTable:
    """A row for each game, which starts with a column for each thing that varies."""
    keys = ["Run" if varied.recorded else "Game", *varied.headings]
    rows = [
        [Cell(each.number), *(Cell(each.values[key]) for key in varied.headings), *row]
        for each, row in zip(varied.variants, figures, strict=True)
    ]
    names = [each.label for each in varied.variants]
    whole = DataTable(title, [*keys, *columns], rows, keys=len(keys), names=names)
    has_intervals = any(cell.interval for row in figures for cell in row)
    return replace(whole, brief=_without_intervals(whole)) if has_intervals else whole


def _without_intervals(whole: DataTable) -> DataTable:
    def bare(cell: Cell) -> Cell:
        in_doubt = cell.low is not None and cell.high is not None and cell.low < 0 < cell.high
        return replace(cell, text=cell.text + "?" * in_doubt, interval="")

    def margin(column: int) -> Cell:
        widest = max((row[column] for row in whole.rows), key=_margin)
        reach, unit = (100 * _margin(widest), "") if "%" in widest.text else (_margin(widest), "$")
        places = 2 if unit else cells.decimals(reach, 3)
        return Cell(f"±{unit}{reach:,.{places}f}" if reach else "")

    rows = [list(map(bare, row)) for row in whole.rows]
    note = "The last row is the farthest that an interval in its column reaches."
    if any(cell.text.endswith("?") for row in rows for cell in row[whole.keys :]):
        note += " A question mark means that the interval includes zero."
    return replace(whole, rows=[*rows, list(map(margin, range(len(whole.columns))))], note=note)


def _margin(cell: Cell) -> float:
    if cell.value is None or cell.low is None or cell.high is None:
        return 0
    return max(cell.high - cell.value, cell.value - cell.low)


def finding(varied: GameSet) -> str:
    """Write the headline. A policy with no swept parameter is told apart, to credit no value."""
    games = [each.game for each in varied.variants]
    played = [each for each in varied.variants if each.swept_players]
    if not played:
        return " ".join(map(wording.result, games))
    sides: dict[int, list[Analysis]] = {1: [], -1: [], 0: []}
    for each in played:
        sides[max(player.ev.sign for player in each.swept_players.values())].append(each.game)
    others = list(_not_swept(varied))
    policy = "swept policy" if others else "policy"
    verdicts = {
        1: f"some {policy} beats the house",
        -1: f"the house beats every {policy} tried",
        0: "neither is shown",
    }
    clauses = [f"{verdicts[sign]} {varied.where(some)}" for sign, some in sides.items() if some]
    one_price = len({game.paytable for game in games}) == 1
    at = f"at {wording.price(games[0].paytable)}, " if one_price else ""
    sentences = [wording.capital(f"{at}{'; '.join(clauses)}.")]
    if needs_overview(games):
        edges = {varied.where([each.game]): each.strongest[1].house_edge for each in played}
        sentences.append(f"Against {varied.strongest}, the edge {_range(edges)}.")
    return " ".join([*sentences, *others])


def _not_swept(varied: GameSet) -> Iterator[str]:
    """A sentence for each player to which the swept parameters mean nothing."""
    edges: dict[str, dict[str, Estimate]] = {}
    for each in varied.variants:
        for name, player in each.players.items():
            if not (player.sees_every_card or name in each.swept_players):
                edges.setdefault(name, {})[f"on {named(each.rules)}"] = player.house_edge
    for name, found in edges.items():
        yield f"Against {named(name)}, which has no swept parameter, it {_range(found)}."


def _range(edges: Mapping[str, Estimate]) -> str:
    """`runs from 3% on one game to 9% on another`, given each edge by where it holds."""
    places = sorted(edges, key=lambda place: edges[place].value)
    low, high = (cells.edge(edges[places[end]]).text for end in (0, -1))
    if low == high:
        return f"is {low} {'throughout' if places[1:] else places[0]}"
    return f"runs from {low} {places[0]} to {high} {places[-1]}"


def notes(varied: GameSet) -> Iterator[Block]:
    """List what goes under the table."""
    games = [each.game for each in varied.variants]
    found = map_with_progress(cautions.dangers, games, "Cautions", "games")
    missing = stronger_policies.remarks(games, varied.where)
    for text in (*missing, *_left_out(games), *merge_cautions(varied, found)):
        yield Paragraph(text, caution=True)
    text = wording.about_figures(games)
    if any(len(each.players) < len(varied.players) for each in varied.variants):
        text += " A dash marks a policy that did not play those rules."
    first = varied.variants[0].number
    how = f"casino report {first}" if varied.recorded else f"results[{int(first) - 1}].report()"
    if games[0].runs[0].published:
        how = f"casino report --study {games[0].rules.name}"
    yield Paragraph(f"{text} For one game, ask for it alone: {named(how)}", aside=True)


def rules_table(varied: GameSet) -> Iterator[DataTable]:
    """Tabulate the options in which the games differ, if their names do not give them."""
    if not varied.base and set(varied.others) - set(varied.headings):
        rows = [
            [Cell(each.label), *(Cell(each.values[key]) for key in varied.others)]
            for each in varied.variants
        ]
        yield DataTable("How the rules differ", ["Rules", *varied.others], rows)


def merge_cautions(varied: GameSet, each: Sequence[Sequence[str]]) -> Iterator[str]:
    """Give one caution of each kind, with the games that it is true of."""
    games = [variant.game for variant in varied.variants]
    kinds: dict[str, list[tuple[str, Analysis]]] = {}
    for game, texts in zip(games, each, strict=True):
        for text in texts:
            kinds.setdefault(re.sub(r"[-+$]*\d[\d,.]*%?", "", text), []).append((text, game))
    for found in kinds.values():
        text = found[0][0]
        same = [game for said, game in found if said == text]
        like = [game for said, game in found if said != text]
        lead = "" if len(same) == len(games) else f"{wording.capital(varied.where(same))}: "
        yield lead + text + (f" Likewise {varied.where(like)}." if like else "")


def _left_out(games: Sequence[Analysis]) -> Iterator[str]:
    runs = [run for game in games for run in game.runs]
    here = {run.id for run in runs}
    for whole in dict.fromkeys(run.sibling_ids for run in runs if run.swept):
        if (count := len(here.intersection(whole))) < len(whole):
            numbers = format_ranges(whole)
            yield f"This covers {count:,} of the {len(whole):,} games of runs {numbers}."
