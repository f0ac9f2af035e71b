"""Find round pays that keep a house edge against `expert`, and confirm them on fresh deals."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from casino.api import arguments, defaults
from casino.api.design_runs import GUESS_HANDS, DesignRuns, can_replace_a_fit
from casino.api.full_report import FullReport
from casino.api.result_base import Displayable, Json, flat
from casino.api.results import par_report
from casino.api.run_context import LedgerLike, open_run_context
from casino.game.deal_numbers import MAX_SEED
from casino.game.paytable import Paytable, dollars, plain_dollars
from casino.game.rules import Rules
from casino.inputs.numbers import Number, parse_confidence, parse_count, parse_share
from casino.inputs.paytables.load import PaytableLike, read_paytable
from casino.inputs.paytables.toml_form import toml_lines
from casino.inputs.rules import RulesLike, as_rules
from casino.report import design_result, par_sheet, provenance
from casino.report.formats import FOLDER, is_folder
from casino.report.model import Block
from casino.stats.analysis import Analysis
from casino.stats.awards import ParFigures
from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Floats
from casino.stats.paytable_fit import PaytableFit
from casino.stats.runs import Run
from casino.support.errors import CasinoError, InputError, quoted
from casino.support.outputs import check_outputs, write_files

#: The fit plays this many times the hands of a confirmation, since its error stays in the pays.
_FIT_HANDS = 1.8
_CONFIRMATIONS = 3
#: Where play depends on the scale of the pays: the most steps to it, and each one's share of hands.
_GUESSES, _TRIAL_HANDS = 3, 0.25
#: Rounding may move the edge by as much as the fit's own margin, held between these two.
_NEGLIGIBLE_MISS, _MOST_MISS = 0.001, 0.005
_MOST_EDGE = 0.5
#: Unless the hands are given, a design that would leave a wider margin on the edge is refused.
_MOST_MARGIN = 0.1


class Design(Displayable):
    """A paytable, with its house edge on deals that had no part in finding it."""

    def __init__(self, game: Analysis, brief: "_Brief") -> None:
        self._game, self._brief, player = game, brief, game.strongest_first[0]
        self.paytable, self.house_edge, self.policy = game.paytable, player.house_edge, player.name

    def sheet(self) -> FullReport:
        """Its PAR sheet."""
        return par_report(self._game, [self._brief.command()])

    def write(self, path: str | os.PathLike[str] | None = None) -> tuple[Path, Path]:
        """Write the paytable as TOML and its PAR sheet beside it, and return the two files."""
        name = f"{self._game.rules.name.split()[0]}-{par_sheet.checksum(self.paytable)}"
        table, page = output_files(path, name)
        notes = [design_result.finding(self._game), f"Made by: {self._brief.command()}"]
        lines = [*(f"# {note}" for note in notes), *toml_lines(self.paytable)]
        write_files({table: "\n".join(lines) + "\n", page: self.sheet().render("html")})
        return table, page

    def to_dict(self) -> Json:
        game = self._game
        return {
            "rules_name": game.rules.name,
            "paytable": self.paytable.in_dollars(),
            "target_edge": self._brief.edge,
            "policy": self.policy,
            "house_edge": asdict(self.house_edge),
            "hands": game.strongest_first[0].hands,
            "seed": game.seed,
            "confidence": game.level,
            "runs": [run.id for run in game.runs if run.id],
        }

    def to_records(self) -> list[Json]:
        return [flat(self.to_dict())]

    def _blocks(self) -> Sequence[Block]:
        return list(design_result.blocks(self._game, self._brief.edge))


def output_files(path: str | os.PathLike[str] | None, name: str = "paytable") -> tuple[Path, Path]:
    """Check where a paytable and its sheet would go. In a folder they get this name."""
    out = f"{FOLDER}/" if path is None else os.fspath(path)
    table = Path(out).expanduser() / (f"{name}.toml" if is_folder(out) else "")
    if table.suffix.lower() != ".toml":
        raise InputError(
            f"the paytable is written as TOML; end --out with .toml, not {quoted(out)}"
        )
    folder = next(each for each in table.absolute().parents if os.path.exists(each))  # noqa: PTH110 (never raises)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write in {folder}; give --out another path")
    page = table.with_name(f"{table.stem}-par.html")
    check_outputs("--out", table, page)
    return table, page


def design(
    rules: RulesLike = "canfield",
    paytable: PaytableLike | None = None,
    *,
    target_edge: Number,
    price: Number | None = None,
    clear_pays: Number | None = None,
    hands: Number | None = None,
    seed: Number = defaults.DESIGN_SEED,
    confidence: Number = Run.confidence,
    jobs: Number | None = None,
    scheduler: str | None = None,
    ledger: LedgerLike = None,
    progress: bool = False,
) -> Design:
    """Scale and round the pays of `paytable` so that the house keeps `target_edge` of the outlay.

    The keywords are the options of `casino design`. With a `ledger`, a second call goes on from
    where the first was stopped.
    """
    rules = as_rules(rules)
    given_hands = _usual_hands(rules) if hands is None else hands
    brief = _Brief(
        rules=rules,
        shape=read_paytable(price, None, clear_pays, file=paytable) or Paytable(),
        keeps_prize=clear_pays is not None,
        edge=_read_edge(target_edge),
        hands=parse_count(given_hands, "--hands", 10, defaults.MOST_DESIGN_HANDS),
        seed=parse_count(seed, "--seed", 0, MAX_SEED - _CONFIRMATIONS),
        confidence=parse_confidence(confidence),
    )
    workers = arguments.read_jobs(jobs)
    with open_run_context(ledger, jobs=workers, scheduler=scheduler, progress=progress) as context:
        runs = DesignRuns(brief.rules, brief.confidence, context)
        try:
            first = _first_guess(brief, runs, checks_margin=hands is None)
            return Design(_fit_and_confirm(brief, runs, first), brief)
        except KeyboardInterrupt as error:
            if context.ledger:
                error.__notes__ = ["Interrupted. The hands are saved; the same command goes on."]
            raise


@dataclass(frozen=True, kw_only=True)
class _Brief:
    """What the designer asks for."""

    rules: Rules
    shape: Paytable
    keeps_prize: bool
    edge: float
    hands: int
    seed: int
    confidence: float

    def outlay(self, players: Sequence[PlayerEstimates]) -> float:
        """The cents that these players pay for a hand, on average."""
        hands = [player.hands for player in players]
        return 100 * float(np.average([player.outlay.value for player in players], 0, hands))

    def pay(self, players: Sequence[PlayerEstimates]) -> float:
        """The cents that a hand of theirs should pay on average."""
        return (1 - self.edge) * self.outlay(players)

    def scaled(self, player: PlayerEstimates) -> Paytable:
        """The shape at the scale that meets the target, if this player were to play on alike."""
        return self.fit([player]).scaled(self.pay([player]))[1]

    def is_met(self, player: PlayerEstimates) -> bool:
        edge = player.house_edge
        return edge.low <= self.edge <= edge.high or abs(edge.value - self.edge) <= _NEGLIGIBLE_MISS

    def command(self) -> str:
        words = ["casino", "design", *provenance.rules_options(self.rules)]
        prize = self.shape.clear_pays_cents
        if self.keeps_prize and prize is not None:
            words += ["--clear-pays", plain_dollars(prize)]
        words += [*par_sheet.paytable_option(self.shape), f"--target-edge={100 * self.edge:.10g}%"]
        options = (
            ("--hands", self.hands, _usual_hands(self.rules)),
            ("--seed", self.seed, defaults.DESIGN_SEED),
            ("--confidence", self.confidence, Run.confidence),
        )
        for option, value, usual in options:
            words += [option, str(value)] * (value != usual)
        return shlex.join(words)

    def fit(self, players: Sequence[PlayerEstimates]) -> PaytableFit:
        """Fit the shape to these players' hands, or say why no scale of it meets the target."""
        hands = [player.hands for player in players]
        paid = np.average([_times_paid(player) for player in players], 0, hands)
        fit = PaytableFit(self.shape, paid[:-1], self.keeps_prize, suits=float(paid[-1]))
        if fit.fixed_pay and fit.fixed_pay >= self.pay(players):
            raise self.unreachable(
                f"the prize for a clear returns {fit.fixed_pay / self.outlay(players):.0%} of the "
                "stake by itself; lower --clear-pays, or raise --price"
            )
        if not fit.scalable_pay:
            raise self.unreachable(
                f"in {sum(hands):,} hands none won a pay to scale; add a pay for fewer cards"
            )
        return fit

    def unreachable(self, why: str) -> InputError:
        return InputError(f"an edge of {100 * self.edge:g}% cannot be reached: {why}")


def _times_paid(player: PlayerEstimates) -> Floats:
    """How often a hand is paid for each count of cards, and last for a finished suit."""
    figures = ParFigures(player)
    bought = figures.chances * player.prices.bought
    return np.append(np.bincount(player.cards, bought), bought @ figures.suits)


def _usual_hands(rules: Rules) -> int:
    """These go by the rules and not by the clock, so that a design is the same on any machine."""
    is_quick = rules.passes == 1 and rules.layout != "staircase"
    return defaults.QUICK_DESIGN_HANDS if is_quick else defaults.DESIGN_HANDS


def _read_edge(given: Number) -> float:
    edge = parse_share(given, "--target-edge", -0.99, 1)
    if edge > _MOST_EDGE:
        raise InputError(
            f"--target-edge is what the house keeps, at most {_MOST_EDGE:.0%}; "
            f"for a return of {100 * edge:g}% give {100 * (1 - edge):g}%"
        )
    return edge


def _first_guess(brief: _Brief, runs: DesignRuns, *, checks_margin: bool) -> Paytable:
    """The pays that `expert` plays for in the fit. A hopeless brief ends here, in seconds."""
    guess, reacts = brief.shape, brief.shape.depends_on_play
    for _ in range(_GUESSES if reacts else 1):
        players = runs.guess(guess, brief.seed).strongest_first
        # Where the pays are too low, the strongest buys no hand and so shows nothing about them.
        player = min(players, key=lambda each: each.house_edge.value) if reacts else players[0]
        guess = brief.scaled(player)
    priced = player.at(guess)
    surplus = priced.payouts - (1 - brief.edge) * priced.prices.outlays
    margin = player.confidence.mean(surplus, priced.counts * brief.hands / GUESS_HANDS).margin
    margin /= brief.outlay([priced])
    if checks_margin and margin > _MOST_MARGIN:
        top = dollars(round(100 * priced.top_prize), short=True)
        raise brief.unreachable(
            f"with a top award of about {top}, {brief.hands:,} hands would leave it unsure by "
            f"{100 * margin:,.0f} points; pay less for rare counts, or give many more --hands"
        )
    if reacts:
        return _tried_on_expert(brief, runs, guess)
    # Here scale alone changes nothing for expert, so hands at the shape serve any target.
    return guess if brief.keeps_prize else brief.shape


def _tried_on_expert(brief: _Brief, runs: DesignRuns, pays: Paytable) -> Paytable:
    """Better pays buy more play, so bring them near the target before the fit is played for them.

    Each trial is a step of Newton's method: to the first order, the best play does not change.
    """
    hands = max(10, round(_TRIAL_HANDS * brief.hands))
    later = round((_FIT_HANDS + 1) * brief.hands) + hands
    for _ in range(_GUESSES):
        game = runs.measure(pays, brief.seed, hands, purpose="Trying some pays", later=later)
        player = min(game.policies, key=lambda each: each.house_edge.value)
        if brief.is_met(player):
            break
        pays = brief.scaled(player)
    return pays


def _fit_and_confirm(brief: _Brief, runs: DesignRuns, first: Paytable) -> Analysis:
    """A confirmation that misses the target joins the fit, and another follows on a new seed."""
    seeds = range(brief.seed + 1, brief.seed + 1 + _CONFIRMATIONS)
    hands, study = round(_FIT_HANDS * brief.hands), runs.from_study(first)
    if study and not _is_of_use(study, hands, seeds):
        study = None
    if study and can_replace_a_fit(study):
        game, floor = study, None
    else:
        game = runs.measure(first, brief.seed, hands, purpose="Fitting", later=brief.hands)
        floor = study.strongest_first[0] if study else None
    players = [game.strongest_first[0]]
    for seed in seeds:
        purpose = "Confirming" if seed == seeds[0] else "That missed the target. Confirming again"
        pays = _round_pays(brief, players, floor)
        game = runs.measure(pays, seed, brief.hands, purpose=purpose)
        players.append(game.strongest_first[0])
        if brief.is_met(players[-1]):
            return game
    raise CasinoError(
        f"the edge missed its target on {_CONFIRMATIONS} sets of fresh deals, the last at "
        f"{players[-1].house_edge.value:.2%}; try again with more --hands"
    )


def _is_of_use(study: Analysis, hands: int, seeds: range) -> bool:
    """Whether it has as many hands as a fit, and none of the deals that are to confirm."""
    is_apart = not any(run.deals.seed in seeds for run in study.runs)
    return is_apart and study.strongest_first[0].hands >= hands


def _round_pays(
    brief: _Brief, players: Sequence[PlayerEstimates], floor: PlayerEstimates | None
) -> Paytable:
    """`floor` played more hands, for other pays or less well. Best play can only return more."""
    fit, pay, outlay = brief.fit(players), brief.pay(players), brief.outlay(players)
    if floor:
        pays, _ = fit.scaled(pay)
        fit = max(fit, brief.fit([floor]), key=lambda each: each.mean_pay(pays))
    nearest = fit.scaled(pay)
    margin = players[0].at(nearest[1]).house_edge.margin
    tolerance = min(max(margin, _NEGLIGIBLE_MISS), _MOST_MISS)
    if found := fit.rounded(pay, tolerance * outlay):
        return found
    above, below = (f"{1 - fit.mean_pay(each) / outlay:.1%}" for each in nearest)
    raise brief.unreachable(
        f"pays in whole cents give {below} or {above}; ask for one of those, or add a tier"
    )
