"""Make the study "Could Canfield's house be beaten?": play what is missing, then write it up.

Stop it at any time and run it again: it goes on where it was. A piece is played afresh if one
of its players has a new play version, or if its file under tallies/ is deleted.
"""

import argparse
import math
import sys
from pathlib import Path

from generator import sample_rows
from generator.narrative import Study
from generator.plan import CANDIDATES, GAMES, PEOPLE, PLAN, PRIZE, PROOF
from generator.tally_files import TallyFile

from casino import CasinoError
from casino.api.study import WAGER
from casino.report import render_markdown, write_report
from casino.stats.pooling import PoolingError
from casino.stats.runs import Run
from casino.support.outputs import Format

HERE = Path(__file__).resolve().parent


def arguments(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    games, parts = (list(dict.fromkeys(getattr(p, key) for p in PLAN)) for key in ("game", "part"))
    option = parser.add_argument
    option(
        "--rules", nargs="+", choices=games, default=games, metavar="NAME", help="play only these"
    )
    option("--part", nargs="+", choices=parts, default=parts, help="play only these parts")
    option("--jobs", type=int, metavar="N", help="workers; by default the usable cores")
    option("--scale", type=float, default=1, help="play this share of the hands, as a trial")
    option("--out", type=Path, default=HERE, metavar="FOLDER", help="where the study is kept")
    option("--no-play", action="store_true", help="only write up the tallies that are there")
    args = parser.parse_args(words)
    if not 0 < args.scale <= 1000:
        parser.error("--scale must be above 0, and at most 1000")
    if args.scale < 1 and args.out.resolve() == HERE:
        parser.error("a trial would replace the published tallies; give --out a scratch folder")
    return args


def play(args: argparse.Namespace) -> None:
    for piece in PLAN:
        if piece.game in args.rules and piece.part in args.part:
            print(piece.name, file=sys.stderr)
            TallyFile(args.out, piece).play(
                math.ceil(round(piece.hands * args.scale, 6)), args.jobs
            )


def runs_of_whole_games(folder: Path) -> list[Run]:
    """Of the games that have begun all their pieces. Without the prize's, the proof is repriced."""
    runs = []
    for game in GAMES:
        planned = [piece for piece in PLAN if piece.rules == game and not piece.folder]
        pieces = {piece: TallyFile(folder, piece).load() for piece in planned}
        missing = [piece.name for piece, run in pieces.items() if not run and piece != PRIZE]
        if missing and game in CANDIDATES:
            raise CasinoError(f"{folder} has no tallies of {missing[0]}; play that part too")
        runs += [] if missing else filter(None, pieces.values())
    return runs


def runs_kept_apart(folder: Path, apart: str) -> list[Run]:
    """Of all the pieces in that folder of the tallies, or none."""
    runs = [TallyFile(folder, piece).load() for piece in PLAN if piece.folder == apart]
    return list(filter(None, runs)) if all(runs) else []


def headline(study: Study) -> str:
    """The README's answer."""
    return (
        f"{render_markdown.escaped(study.answer())}\n\n{render_markdown.table(study.headline())}\n"
    )


def write(folder: Path) -> None:
    try:
        study = Study(
            runs_of_whole_games(folder), *(runs_kept_apart(folder, x) for x in (PEOPLE, WAGER))
        )
    except PoolingError as error:
        names = " and ".join(PLAN[number - 1].name for number in error.runs)
        raise CasinoError(f"{names} disagree, since {error.why}; play both parts") from error
    report = study.report()
    write_report.write(report, Format.markdown, folder / "study.md")
    write_report.write(report, Format.html, folder / "study.html")
    (folder / "headline.md").write_text(headline(study), encoding="utf-8", newline="\n")
    for piece, name in ((PROOF, "proof-samples.csv"), (PRIZE, "prize-samples.csv")):
        if (run := TallyFile(folder, piece).load()) and run.fair and run.fair.rows:
            sample_rows.write(run.fair, folder / name)
    print(f"Wrote study.md, study.html and the files that go with them in {folder}")


def main(words: list[str] | None = None) -> int:
    args = arguments(words)
    try:
        if not args.no_play:
            play(args)
        write(args.out)
    except (CasinoError, OSError) as error:
        print(f"study: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("study: stopped; the same command goes on from here", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
