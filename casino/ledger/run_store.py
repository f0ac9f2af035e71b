"""Storing runs, with their tallies and joint histograms."""

import json
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

from sqlmodel import Session, col, func, select

from casino.game.rules import PRESETS, Rules
from casino.ledger import columns
from casino.ledger.database import Database, by_number
from casino.ledger.records import ConflictError
from casino.ledger.schema import JointRow, RunRow, TallyRow
from casino.stats import outcomes
from casino.stats.runs import Deals, FairTally, Gaps, Joint, Run, Sweep, Tally
from casino.support.errors import InputError


class RunStore:
    """Saves, checkpoints and loads the ledger's runs."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, run: Run) -> Run:
        """Record a new run, and return it with its number."""
        return self.save_all([run])[0]

    def save_all(self, runs: Sequence[Run]) -> list[Run]:
        """Record all or none, under numbers that follow one another."""
        saved = []
        with self._database.writing() as session:
            for run in runs:
                row = _run_row(run)
                session.add(row)
                session.flush()
                session.add_all(_tally_rows(run, row.id))
                saved.append(replace(run, id=row.id))
        return saved

    def checkpoint(self, run: Run, hands_before: int) -> None:
        """Record how far a saved run has come, unless someone else has taken it further."""
        with self._database.writing() as session:
            stored = _find(session, run.id)
            if stored.hands != hands_before:
                raise ConflictError(
                    f"another process is also playing run {run.id} and has saved "
                    f"{stored.hands:,} hands; let that one finish"
                )
            stored.deal_count, stored.hands = int(run.deals.count), int(run.hands)
            stored.complete, stored.fair = run.complete, _fair_column(run)
            stored.sweep = _sweep_column(run)
            for row in _tally_rows(run, stored.id):
                session.merge(row)

    def load(self, id: int | None = None) -> Run:
        """Load a run by its number, or the latest."""
        with self._database.reading() as session:
            return read_run(session, _find(session, id))

    def latest(self) -> int:
        """Return the highest number, or 0 if there is no run."""
        with self._database.reading() as session:
            return session.exec(select(func.max(RunRow.id))).one() or 0

    def all(self, limit: int | None = None) -> list[Run]:
        """List every run, or the latest `limit`, oldest first."""
        with self._database.reading() as session:
            rows = session.exec(select(RunRow).order_by(col(RunRow.id).desc()).limit(limit)).all()
            return [read_run(session, row) for row in reversed(rows)]

    def on_same_deals(self, run: Run) -> list[Run]:
        """List the runs of this one's rules and paytable that were to play the same deals."""
        wanted = columns.game_columns(run.rules, run.paytable)
        wanted |= {"first_deal": run.deals.first, "deal_count": run.deals.count}
        with self._database.reading() as session:
            rows = session.exec(select(RunRow).filter_by(**wanted)).all()
            return [read_run(session, row) for row in rows]


def _find(session: Session, id: int | None) -> RunRow:
    latest = session.exec(select(RunRow).order_by(col(RunRow.id).desc()).limit(1)).first()
    if latest is None:
        raise InputError("the ledger has no runs yet; make one with: casino simulate")
    row = latest if id is None else by_number(session, RunRow, id)
    if row is None:
        raise InputError(
            f"there is no run {id}, and the latest is {latest.id}; "
            "list them with: casino ledger runs"
        )
    return row


def _run_row(run: Run) -> RunRow:
    # int() because SQLite would take a NumPy integer for a string of bytes.
    return RunRow(
        created=columns.to_stamp(run.created),
        version=run.version,
        command=run.command,
        **columns.game_columns(run.rules, run.paytable),
        deal_count=int(run.deals.count),
        first_deal=None if run.deals.first is None else int(run.deals.first),
        packs_path=run.deals.packs_path,
        packs_form=run.deals.packs_form,
        packs_hash=run.deals.packs_hash,
        confidence=run.confidence,
        precision_cents=run.precision_cents,
        hands=int(run.hands),
        complete=run.complete,
        sweep=_sweep_column(run),
        fair=_fair_column(run),
    )


def _sweep_column(run: Run) -> str | None:
    if run.sweep is None:
        return None
    stored = vars(run.sweep) | {"cards": _compressed(run.sweep.cards)}
    del stored["outcomes"]
    if run.sweep.outcomes:
        stored["outcomes"] = _compressed(run.sweep.outcomes)
    return columns.to_json(stored)


def _compressed(kept: Mapping[int, bytes]) -> dict[int, str]:
    return {n: b64encode(zlib.compress(each, 1)).decode() for n, each in kept.items()}


def _expanded(stored: Mapping[str, str]) -> dict[int, bytes]:
    return {int(n): zlib.decompress(b64decode(each)) for n, each in stored.items()}


def _fair_column(run: Run) -> str | None:
    return columns.to_json(vars(run.fair)) if run.fair else None


def _tally_rows(run: Run, id: int) -> list[TallyRow | JointRow]:
    tallies = [
        TallyRow(
            run_id=id,
            position=position,
            name=tally.name,
            kind=tally.kind,
            params=columns.to_json(dict(tally.params)),
            spec=tally.spec,
            source_hash=tally.source_hash,
            histogram=columns.to_json(list(tally.histogram)),
            outcomes=None if tally.outcomes is None else outcomes.to_text(tally.outcomes),
            circled=int(tally.circled),
            stakes=tally.stakes,
        )
        for position, tally in enumerate(run.tallies)
    ]
    joints = [
        JointRow(
            run_id=id,
            a=int(a),
            b=int(b),
            counts=columns.to_json(_as_rows(joint)),
            outcomes=columns.to_json(sorted(run.gaps[a, b].items())) if run.gaps else None,
        )
        for (a, b), joint in run.joints.items()
    ]
    return [*tallies, *joints]


def _as_rows(joint: Joint) -> list[list[int]]:
    """Turn a joint histogram into rows of counts, each cut short after its last hand."""
    rows: list[list[int]] = []
    for (a, b), hands in joint.items():
        rows.extend([] for _ in range(a + 1 - len(rows)))
        rows[a].extend([0] * (b + 1 - len(rows[a])))
        rows[a][b] = hands
    return rows


def _from_rows(rows: list[list[int]]) -> Joint:
    return {(a, b): hands for a, row in enumerate(rows) for b, hands in enumerate(row) if hands}


def read_run(session: Session, row: RunRow) -> Run:
    """Decode a run's row, with its tallies and joint histograms."""
    tallies = select(TallyRow).where(TallyRow.run_id == row.id).order_by(col(TallyRow.position))
    joints = select(JointRow).where(JointRow.run_id == row.id)
    tally_rows, joint_rows = session.exec(tallies).all(), session.exec(joints).all()
    with columns.decoding(f"run {row.id}", row, *tally_rows):
        first, *others = map(_read_tally, tally_rows)
        run = Run(
            id=row.id,
            command=cast(Any, row.command),
            created=datetime.fromisoformat(row.created),
            version=row.version,
            rules=columns.read_rules(row.rules),
            paytable=columns.read_paytable(row),
            deals=Deals(
                count=row.deal_count,
                first=row.first_deal,
                packs_path=row.packs_path,
                packs_form=row.packs_form,
                packs_hash=row.packs_hash,
            ),
            confidence=row.confidence,
            precision_cents=row.precision_cents,
            complete=row.complete,
            tallies=(first, *others),
            joints={(j.a, j.b): _from_rows(json.loads(j.counts)) for j in joint_rows},
            gaps={(j.a, j.b): _read_gaps(j.outcomes) for j in joint_rows if j.outcomes},
            sweep=None if row.sweep is None else _read_sweep(row.sweep, len(first.histogram)),
            fair=None if row.fair is None else FairTally.from_json(json.loads(row.fair)),
        )
        _check_outcomes(run)
        return run


def _check_outcomes(run: Run) -> None:
    """Raise ValueError if a run lacks outcomes that its paytable needs, or has impossible ones."""
    for tally in run.tallies:
        kept = tally.outcomes or {}
        possible = (each.instalments and each.cards <= run.rules.cards for each in kept)
        if not all(possible) or (tally.outcomes == {} and run.hands):
            raise ValueError(tally.name)
    if run.paytable.depends_on_play and run.hands:
        priced = run.policies if run.bounds and run.bounds.settings.winnable else run.tallies
        if not (all(t.outcomes for t in priced) and all(map(run.gaps.get, run.joints))):
            raise ValueError(run.id)


def outcome_faults(run: Run) -> Iterator[str]:
    """Check a run's outcomes against its histograms, and its gaps against its outcomes."""
    totals = {}
    for place, tally in enumerate(run.tallies):
        if not tally.outcomes:
            continue
        codes, hands = outcomes.codes_of(tally.outcomes), list(tally.outcomes.values())
        by_cards = outcomes.distinct(outcomes.unpack(codes)[0], hands)
        if Counter(by_cards) != Counter(dict(enumerate(tally.histogram))):
            yield f"has outcomes that disagree with its tally {place}"
        nets = outcomes.price(codes, run.paytable, run.rules.decks).net
        totals[place] = sum(int(cents) * n for cents, n in zip(nets, hands, strict=True))
    for (a, b), gaps in run.gaps.items():
        total = sum(cents * hands for cents, hands in gaps.items())
        adds_up = not {a, b} <= totals.keys() or total == totals[a] - totals[b]
        if sum(gaps.values()) != run.hands or not adds_up:
            yield f"has gaps that disagree with its tallies {a} and {b}"


def _read_sweep(text: str, counts: int) -> Sweep:
    stored = dict(json.loads(text))
    cards, kept = (_expanded(stored.pop(key, {})) for key in ("cards", "outcomes"))
    kinds = {"place": int, "games": int, "base": str, "options": dict, "params": dict}
    sweep = Sweep(**{key: kinds.get(key, tuple)(value) for key, value in stored.items()})
    known = sweep.base.partition(" ")[0] in PRESETS and set(sweep.options) <= set(Rules().to_dict())
    impossible = any(each.translate(None, bytes(range(counts))) for each in cards.values())
    impossible |= any(each[::4] != cards.get(n) or len(each) % 4 for n, each in kept.items())
    if impossible or not (known and 0 <= sweep.place < sweep.games):
        raise ValueError(text)
    return replace(sweep, cards=cards, outcomes=kept)


def _read_gaps(text: str) -> Gaps:
    return {int(cents): int(hands) for cents, hands in json.loads(text)}


def _read_tally(row: TallyRow) -> Tally:
    return Tally(
        name=row.name,
        kind=cast(Any, row.kind),
        params=dict(json.loads(row.params)),
        spec=row.spec,
        source_hash=row.source_hash,
        histogram=tuple(map(int, json.loads(row.histogram))),
        outcomes=None if row.outcomes is None else outcomes.from_text(row.outcomes),
        circled=row.circled,
        stakes=cast(Any, row.stakes),
    )
