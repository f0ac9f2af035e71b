"""The screen on which drills are tried."""

from functools import partial

from casino.coach.line_outcome import LineOutcome
from casino.drills.drill import Try, Verdict, judge, known_verdict
from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.drill_round import DrillRound
from casino.play.screen.layout import Highlights, highlight_move
from casino.play.screen.move_input import Prompt, Response
from casino.play.screen.move_screen import MoveScreen
from casino.position.hand import View

HELP = """\
Find the best move. A try is one move, made as at the table, and you may first
turn the stock through cards that you have seen. Only your first try counts.

d or space   Turn the stock, or turn the waste over.
r w 1-9      The obvious move from the reserve, the waste or a pile:
             home if it can go, else onto a pile, else into a space.
m            Choose the move yourself: m, the source, the target (f is home).
g            Go to a seen card of the stock.
s            Your try is to stop the hand here.
             The arrows, Enter and the mouse work too.

u   Take back your turns of the stock.
v   The cards seen so far, and those not yet seen.
i   The rules of this game.
a   Give up, and see the answer. Then h shows its plan, card by card.
n   The next drill. One that you have not tried is left for another day.
q   End the round."""

_COMMANDS = frozenset([*"asun", "backspace", "escape"])


class DrillScreen(MoveScreen):
    """Takes a try through `MoveInput`, and shows its verdict and the answer under the table."""

    message_rows = 7

    def __init__(self, drills: DrillRound, card_style: CardStyle) -> None:
        super().__init__(drills, card_style, drills.question)
        self.round = drills
        #: How far the answer's plan has been stepped through.
        self._step = 0

    @property
    def _takes_moves(self) -> bool:
        return not (self.round.is_answered or self.round.attempt.is_whole)

    def press(self, key: str) -> None:
        view = self.round.view
        if key == "q":
            self.app.exit()
        elif key in ("?", "f1"):
            self.show_page("How to drill", HELP)
        elif key == "i":
            self.show_page("The rules", "\n".join(words.rules_and_wager(view.rules, view.paytable)))
        elif key == "v":
            self.show_seen(view)
        elif self.round.is_answered and key in ("n", "enter", "space"):
            self._command("n")
        elif self.round.is_answered and key in ("h", "right", "left"):
            self._step += -1 if key == "left" else 1
        elif not self.round.is_answered and key in _COMMANDS and not self._input.captures(key):
            self._command(key)
        elif self._takes_moves:
            self._respond(self._input.press(key))

    def _command(self, key: str) -> None:
        drills = self.round
        self._input.reset()
        self._input.cursor = None
        match key:
            case "a":
                self.message = drills.answer()
            case "s" if self._takes_moves:
                drills.attempt.stop()
                self._judge()
            case "n" if drills.is_last:
                self.app.exit()
            case "n":
                self.message, self._step = drills.advance(), 0
            case "escape" if self._takes_moves:
                self.message = drills.question
            case "u" | "backspace" | "escape":
                self.message = drills.restart()

    def _respond(self, response: Response) -> None:
        if isinstance(response, str):
            self.message = response or self.round.question
        elif response:
            self.message = self.round.play(response)
            if self.round.attempt.is_whole:
                self._judge()

    def _judge(self) -> None:
        drill, attempt = self.round.drill, self.round.attempt
        if verdict := known_verdict(drill, attempt.moves):
            self._settle(attempt, verdict)
        else:
            work = partial(judge, drill, attempt.moves)
            self.run_in_background("that move", work, partial(self._settle, attempt))

    def _settle(self, attempt: Try, verdict: Verdict) -> None:
        """Give the verdict, unless the player has left the try while it was being priced."""
        if attempt is self.round.attempt:
            self._input.cursor, self.message = None, self.round.settle(verdict)
            if not verdict.is_right:
                self.message += "\nTry again, or press a for the answer."

    def redraw(self) -> None:
        drills = self.round
        view, lit = (
            self._answer() if drills.is_answered else (drills.view, self._input.highlights())
        )
        self.table_widget.show(view, lit)
        figures = words.standing(view, view.paytable, drills.drill.staked)
        self.paint((drills.title, drills.score), figures, *self._prompt())

    def _answer(self) -> tuple[View, Highlights]:
        """Return the drill's position, or that before a card of its plan, with the move lit."""
        view, plan = self.round.view, self.round.drill.plan
        if not plan:
            return view, Highlights()
        later = [(play.before, play.move) for play in LineOutcome(view, plan).plays]
        steps = list(dict.fromkeys([(view, plan[0]), *later]))
        view, move = steps[self._step % len(steps)]
        return view, highlight_move(move)

    def _prompt(self) -> Prompt:
        drills, last = self.round, [("?", "help"), ("q", "quit")]
        if drills.is_answered:
            keys = [("enter", "finish" if drills.is_last else "next"), ("h", "show a step"), *last]
            return self.message, [*keys, ("", drills.comes_back)]
        last.insert(0, ("v", "seen"))
        keys = [("m", "move"), ("g", "go to"), ("u", "undo"), ("a", "answer"), ("n", "skip")]
        return self._input.prompt(self.message) or (self.message, [*keys, ("s", "stop"), *last])
