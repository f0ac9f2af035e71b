"""The table of commands, and the one place where errors become a line and an exit status."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import typer

from casino import __version__
from casino.cli import ledger, output, policies
from casino.cli.coach import advise, review
from casino.cli.design import design
from casino.cli.drill import drill
from casino.cli.match import match
from casino.cli.play import play
from casino.cli.replay import replay
from casino.cli.report import report
from casino.cli.rules import rules
from casino.cli.simulate import simulate
from casino.cli.solve import solve
from casino.cli.strategy import strategy
from casino.jit.compile_notice import on_compile
from casino.support.errors import CasinoError, InputError
from casino.support.outputs import forget_protected

_GIVEN_ONCE = {"--player", "--rules", "--packs", "--position", "--deal", "--resume", "--match"}

app = typer.Typer(context_settings={"help_option_names": ["-h", "--help"]})


def _show_version(asked: bool) -> None:
    if asked:
        print(f"canfield-casino {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def casino(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Canfield's solitaire wager: play it, solve it, and measure the house edge.

    Examples:
      casino simulate
      casino play
      casino solve --deal 7
    """
    if context.invoked_subcommand is None:
        print(context.get_help())
    elif context.invoked_subcommand in ("simulate", "report"):
        from casino.api.progress_bar import showing_progress

        context.with_resource(showing_progress())


app.command()(simulate)
app.command()(play)
app.command()(report)
app.command()(design)
app.command()(solve)
app.command()(replay)
app.command()(advise)
app.command()(review)
app.command()(drill)
app.command()(strategy)
app.command()(match)
app.add_typer(ledger.app, name="ledger")
app.command()(rules)
app.add_typer(policies.app, name="policies")


def run(args: Sequence[str] | None = None) -> int:
    """Run one command line. Return 0 done, 1 failed, 2 bad usage or input, 130 interrupted."""
    forget_protected()
    output.tolerate_narrow_encodings()
    output.log_to_stderr()
    on_compile(lambda: output.note("Compiling (first start only)..."))
    try:
        command = typer.main.get_command(app)
        for each in _commands(command):
            _refuse_repeats(each)
            _hide_python_types(each)
        status = command.main(args, "casino", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        output.error(_usage_line(error))
        return error.exit_code
    except CasinoError as error:
        output.error(str(error))
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        output.error("out of memory; lower --jobs, or the solver's --memory")
        return 1
    except typer.Abort:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            output.error(str(error))
        _drop_unwritable_output()
        return 1
    return status or 0


def _commands(command: Any) -> Iterator[Any]:
    yield command
    for child in getattr(command, "commands", {}).values():
        yield from _commands(child)


def _hide_python_types(command: Any) -> None:
    """Drop the `<bool>` and `<str>` that Typer's help shows beside flags and arguments."""
    for param in command.get_params(typer.Context(command, **app.info.context_settings or {})):
        if param.param_type_name == "argument" and param.metavar:
            param.display_type_rich = lambda ctx: None
        elif getattr(param, "is_flag", False):
            param.metavar = ""


def _refuse_repeats(command: Any) -> None:
    """Refuse a repeated option that names a player or a deal, where Typer would keep the last."""
    single = {flag for p in command.params if not p.multiple for flag in p.opts} & _GIVEN_ONCE
    parse = command.parse_args

    def parse_args(context: Any, args: list[str]) -> Any:
        for flag in single:
            if sum(arg.partition("=")[0] == flag for arg in args) > 1:
                raise InputError(f"{flag} is given twice, and this command takes one; keep one")
        return parse(context, args)

    command.parse_args = parse_args


def _usage_line(error: typer.TyperException) -> str:
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "casino"
    # Typer passes on the label that Pydantic puts before a wrong choice.
    message = error.format_message().replace(": Value error, ", ": ", 1)
    return f"{' '.join(message.split())} See '{command} --help'."


def _drop_unwritable_output() -> None:
    """Discard output that cannot be flushed, or Python would complain again on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
