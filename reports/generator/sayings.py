"""What the rule books advise and the stories tell, held against the tallies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from casino.phrases import counted, listed
from casino.report import cells
from casino.report.glossary import Glossary
from casino.report.model import Block, Cell, Paragraph, Table, named
from casino.stats.analysis import Analysis
from casino.stats.comparing import Comparison
from casino.stats.figures import Figures
from generator.plan import CANDIDATES, CANFIELD

SCHOOLS = ("reserve-first", "waste-first")
ONE_WIN_IN = 30
#: Blake and Gent's figure, for a slightly different game.
PUBLISHED_WINNABLE = 0.71245


def schools(games: Sequence[Analysis], glossary: Glossary) -> Iterator[Block]:
    games = [game for game in games if all(map(game.named, (*SCHOOLS, "greedy")))]
    if not games:
        return
    between = [_pair(game, *SCHOOLS, among=len(games)) for game in games]
    first, second = map(named, SCHOOLS)
    yield Paragraph(
        f"Printed advice comes in two schools. {first} plays the reserve before the waste and "
        f"merges piles to open spaces. {second} plays the waste first, keeps the foundations "
        "level and keeps a space open. Each policy is one reading of its school's advice."
    )
    wins = [sum(pair.corrected.sign == sign for pair in between) for sign in (1, -1)]
    text = (
        f"Of {counted(len(games), 'game')}, {first} is better in {wins[0]} and {second} in "
        f"{wins[1]}."
    )
    if close := len(games) - sum(wins):
        text += f" That leaves {close} too close to call."
    for game, pair in zip(games, between, strict=True):
        if game.rules in CANDIDATES and pair.better:
            lead = cells.money(pair.corrected.map(abs)).text
            text += (
                f" On {named(game.rules.name)}, {named(pair.better.name)} leads by {lead} a hand."
            )
    yield Paragraph(text)
    rows = [
        [
            Cell(game.rules.name),
            cells.money(pair.corrected, signed=True),
            Cell(pair.better.name if pair.better else "too close to call"),
            *(
                cells.money(_pair(game, school, "greedy", len(games)).corrected, signed=True)
                for school in SCHOOLS
            ),
        ]
        for game, pair in zip(games, between, strict=True)
    ]
    columns = ["Rules", "Difference a hand", "Better", *(f"{s} less greedy" for s in SCHOOLS)]
    yield from glossary.explaining(Table(" against ".join(SCHOOLS), columns, rows))
    yield Paragraph("The intervals in each column are widened to hold together.", aside=True)


def _pair(game: Analysis, a: str, b: str, among: int) -> Comparison:
    """Corrected for the number of games in which it is judged."""
    policies = {policy.name: policy for policy in game.policies}
    return replace(game.compare(policies[a], policies[b]), pairs=among)


def folklore(games: Sequence[Analysis]) -> Iterator[Block]:
    games = [game for game in games if game.rules in CANDIDATES]
    if not games:
        return
    players = [(game, policy) for game in games for policy in game.policies]
    game, nearest = min(players, key=lambda p: abs(p[1].clear_rate.value - 1 / ONE_WIN_IN))
    text = (
        f"The story of one win in {ONE_WIN_IN}: among the candidates for the house game, the "
        f"nearest is {named(nearest.name)} on {named(game.rules.name)}, which "
        f"clears {_odds(nearest)}."
    )
    for game in games:
        best = max(game.policies, key=lambda policy: policy.clear_rate.value)
        text += f" On {named(game.rules.name)}, {named(best.name)} clears the most: {_odds(best)}."
    yield Paragraph(text)
    yield Paragraph(_five_or_six(games))
    for game in games:
        if game.rules == CANFIELD and game.ceiling:
            yield Paragraph(_winnable(game, game.ceiling))


def _odds(player: Figures) -> str:
    rate = player.clear_rate
    if not rate.value:
        return f"none of {counted(player.hands, 'hand')}"
    return f"1 hand in {cells.one_in(rate).text}" if rate.value < 0.2 else cells.percent(rate).text


def _five_or_six(games: Sequence[Analysis]) -> str:
    def said(game: Analysis, policy: Figures) -> str:
        cards = cells.number(policy.mean_cards).text
        return f"{named(policy.name)} on {named(game.rules.name)} ({cards})"

    players = [(game, policy) for game in games for policy in game.policies]
    fitting = [said(*each) for each in players if round(each[1].mean_cards.value) in (5, 6)]
    text = "The story of five or six cards a hand: "
    if fitting:
        text += f"to the nearest card, that fits {listed(fitting)}."
    else:
        nearest = min(players, key=lambda each: abs(each[1].mean_cards.value - 5.5))
        text += f"no policy fits that; the nearest is {said(*nearest)}."
    plain = [(game, policy) for game, policy in players if policy.name == "greedy"]
    least = min(plain, key=lambda each: each[1].mean_cards.value)
    if least[1].mean_cards.low > 6:
        text += f" Simple play does better in every candidate game; its worst is {said(*least)}."
    return text


def _winnable(game: Analysis, ceiling: Figures) -> str:
    rate = ceiling.clear_rate
    where = "above" if rate.high < PUBLISHED_WINNABLE else "below"
    if rate.low <= PUBLISHED_WINNABLE <= rate.high:
        where = "inside"
    best = max(game.policies, key=lambda policy: policy.clear_rate.value)
    return (
        "The 71% said to be winnable is the share that can be cleared with every card known: "
        f"{PUBLISHED_WINNABLE:.3%} in Blake and Gent, The Winnability of Klondike Solitaire and "
        "Many Other Patience Games (arXiv 1906.12314), under rules that let part of a pile move "
        f"and never build on a base card. Under the rules of {named('canfield')} the ceiling "
        f"clears {cells.inline(cells.percent(rate))}, and their figure lies {where} that interval. "
        f"It is not what a player can expect: without the hidden cards, {named(best.name)} clears "
        f"{cells.inline(cells.percent(best.clear_rate))}."
    )
