"""Stress a ledger with concurrent writers, with kill -9, and with a full disk.

    python -m benchmarks.ledger_stress crowd FOLDER
    python -m benchmarks.ledger_stress kills FOLDER --count 100
    python -m benchmarks.ledger_stress full-disk FOLDER [--limit BYTES]

Each prints what it counted as JSON, and fails if the audit does or if anything that was
acknowledged is missing. Without --limit, full-disk really fills FOLDER's file system, so give it
a small one of its own. Players are forked, which makes a start cheap; that needs Linux or macOS.
"""

import argparse
import json
import multiprocessing
import random
import resource
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Barrier
from pathlib import Path

from casino import CasinoError, Hand, InputError, Paytable, Rules
from casino.ledger import Ledger, open_ledger
from casino.ledger.audit import audit
from casino.ledger.records import OPENING_DEPOSIT_CENTS, ConflictError, HandRecord

FORK = multiprocessing.get_context("fork")
#: Three turns go through the stock, so that a short hand meets every kind of payment.
RULES = Rules(reserve=40)
MOST_MOVES = 12
#: A hand has either. Both cost more than they pay, so writers soon compete for the last dollars.
FLAT = Paytable(price_cents=100_00)
WITH_FEES = Paytable(
    price_cents=100_00, instalments_cents=(93_00, 3_00, 4_00), redeal_fee_cents=40_00
)


def require(condition: object, complaint: object) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {complaint}")


def step(ledger: Ledger, player: str, rng: random.Random) -> HandRecord:
    """Do the next thing that a player would: stake, move and pay for it, or settle."""
    record = ledger.hands.current(player)
    if record is None:
        paytable = rng.choice([FLAT, WITH_FEES, WITH_FEES, WITH_FEES])
        return ledger.hands.start(player, RULES, paytable, rng.getrandbits(63))
    if len(record.moves) >= 1 + record.deal % MOST_MOVES:
        return ledger.hands.settle(record, buy_rest=True)
    move = rng.choice([*record.replay().legal_moves(), "d", "d"])
    return ledger.hands.save(record, [*record.moves, move])


def fees(path: Path) -> Counter[str]:
    """Count the payments after the deal that a ledger holds."""
    with open_ledger(path) as ledger:
        kinds = (entry.kind for entry in ledger.accounts.history())
        return Counter(f"{kind}s" for kind in kinds if kind in ("instalment", "redeal"))


def play(path: Path, rng: random.Random) -> Iterator[HandRecord]:
    """Play for ever, yielding each change once the ledger has acknowledged it."""
    with open_ledger(path, write=True) as ledger:
        while True:
            try:
                yield step(ledger, "ada", rng)
            except InputError:
                ledger.accounts.deposit("ada", 500_00)


def verify(path: Path, acknowledged: list[HandRecord]) -> None:
    """Fail unless the audit passes and the ledger holds every acknowledged change."""
    with open_ledger(path) as ledger:
        faults = audit(ledger).faults
        stored = {hand.id: hand for hand in ledger.hands.all()}
    require(not faults, faults)
    for record in acknowledged:
        hand = stored.get(record.id)
        require(hand and hand.moves[: len(record.moves)] == record.moves, f"lost {record}")
        require(hand.outlay_cents >= record.outlay_cents, f"lost a payment of {record}")
        require(record.settled is None or hand == record, f"lost the payout of {record}")


def start(job: Callable[..., None], *args: object) -> tuple[multiprocessing.Process, Connection]:
    ours, theirs = FORK.Pipe(duplex=False)
    process = FORK.Process(target=job, args=(theirs, *args))
    process.start()
    theirs.close()
    return process, ours


def drain(pipe: Connection) -> list:
    received = []
    with suppress(EOFError):
        while True:
            received.append(pipe.recv())
    return received


def concurrent_writer(
    pipe: Connection, path: Path, seed: int, steps: int, barrier: Barrier
) -> None:
    rng, done = random.Random(seed), []
    barrier.wait()
    with open_ledger(path, write=True) as ledger:
        ledger.accounts.join("till")
        for _ in range(steps):
            try:
                done.append(step(ledger, f"player {seed % 2}", rng))
            except ConflictError:
                done.append("conflicts")
            except InputError:
                done.append("payments refused")
            with suppress(InputError):
                ledger.accounts.withdraw("till", 10_00)
                done.append("withdrawals")
    pipe.send(done)


def concurrent_writers(folder: Path, steps: int) -> dict[str, int]:
    """Eight processes on a ledger that is not there yet: four to a hand, all at one till."""
    path, barrier = folder / "crowd.sqlite", FORK.Barrier(8)
    members = [start(concurrent_writer, path, seed, steps, barrier) for seed in range(8)]
    done = [event for _, pipe in members for events in drain(pipe) for event in events]
    for process, _ in members:
        process.join()
        require(process.exitcode == 0, "a process failed")
    records = [event for event in done if isinstance(event, HandRecord)]
    counts = Counter(event for event in done if isinstance(event, str))
    verify(path, records)
    require(len({(r.id, r.revision) for r in records}) == len(records), "a hand forked")
    with open_ledger(path) as ledger:
        balances = {player.name: player.balance_cents for player in ledger.accounts.balances()[0]}
    due = dict.fromkeys(balances, OPENING_DEPOSIT_CENTS)
    due["till"] -= counts["withdrawals"] * 10_00
    for record in {r.id: r for r in sorted(records, key=lambda r: r.revision)}.values():
        due[record.player] += record.net_cents
    require(balances == due and min(due.values()) >= 0, f"balances {balances}, expected {due}")
    settled = sum(record.settled is not None for record in records)
    return {"acknowledged": len(records), "settled": settled, **counts, **fees(path)}


def killed_writer(pipe: Connection, path: Path, seed: int) -> None:
    for record in play(path, random.Random(seed)):
        pipe.send(record)


def kills(folder: Path, count: int) -> dict[str, int]:
    """Kill a player again and again. Every fifth is on a new ledger, killed as it is created."""
    rng, acknowledged, total, killed_early = random.Random(1), [], 0, 0
    for kill in range(count):
        first = kill % 5 == 0
        if first:
            path, acknowledged = folder / f"kills-{kill}.sqlite", []
        process, pipe = start(killed_writer, path, kill)
        if first:
            while not path.exists() and process.is_alive():
                time.sleep(0.001)
        else:
            pipe.poll(None)
        time.sleep(rng.uniform(0, 0.03 if first else 0.15))
        process.kill()
        records = drain(pipe)
        process.join()
        require(process.exitcode == -signal.SIGKILL, "the player failed before it was killed")
        acknowledged += records
        total, killed_early = total + len(records), killed_early + (not records)
        verify(path, acknowledged)
    paid = sum(map(fees, folder.glob("kills-*.sqlite")), Counter())
    counts = {"kills": count, "acknowledged": total, "killed before the first stake": killed_early}
    return counts | paid


def disk_filler(pipe: Connection, path: Path, limit: int | None) -> None:
    if limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    try:
        for record in play(path, random.Random(1)):
            pipe.send(record)
    except CasinoError as error:
        pipe.send(str(error))


def full_disk(folder: Path, limit: int | None) -> dict[str, object]:
    """Play until nothing more fits, audit the disk while it is full, then make room and go on."""
    path, spare = folder / "full.sqlite", folder / "spare"
    spare.write_bytes(bytes(256 * 1024))
    process, pipe = start(disk_filler, path, limit)
    *acknowledged, message = drain(pipe)
    process.join()
    require(isinstance(message, str) and acknowledged, "it did not play until the disk was full")
    verify(path, acknowledged)
    spare.unlink()
    with open_ledger(path, write=True) as ledger:
        ledger.accounts.deposit("ada", 100_00)
        acknowledged.append(step(ledger, "ada", random.Random(2)))
    verify(path, acknowledged)
    return {"acknowledged": len(acknowledged), "message": message, **fees(path)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=["crowd", "kills", "full-disk"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100, help="kills, or steps for each process")
    parser.add_argument("--limit", type=int, help="the largest file, in place of a full disk")
    args = parser.parse_args()

    # Load the engine and Alembic once, before any fork.
    hand = Hand(RULES, 0)
    hand.play(hand.legal_moves()[0])
    open_ledger(args.folder / "none.sqlite").close()

    if args.trial == "full-disk":
        print(json.dumps(full_disk(args.folder, args.limit)))
    else:
        print(
            json.dumps(
                {"crowd": concurrent_writers, "kills": kills}[args.trial](args.folder, args.count)
            )
        )


if __name__ == "__main__":
    main()
