"""The keys of the table once its hand is settled."""

from functools import partial

from casino.api.precompile import is_precompiling
from casino.ledger.records import HandRecord
from casino.play.hindsight import Hindsight, find_best_play
from casino.play.screen.base_screen import BaseScreen
from casino.play.screen.replay_screen import ReplayScreen
from casino.play.session import Session


class SettledKeys:
    """Answers the play screen's keys after a hand: deal again, review, replay, standings."""

    def __init__(self, screen: BaseScreen, session: Session) -> None:
        self._screen, self._session = screen, session
        self._hindsight: Hindsight | None = None

    def begin(self) -> None:
        """Mark the end of a hand, with the animation of a clear or with a contest's standings."""
        self._hindsight = None
        if self._session.hand.cleared:
            self._screen.call_after_refresh(self._screen.table_widget.celebrate)
        elif self._session.has_ended_contest:
            self.press("l")

    def keys(self) -> list[tuple[str, str]]:
        session = self._session
        keys = [
            ("n", "deal again"),
            ("r", "review"),
            ("t", "retry"),
            ("e", "replay"),
            ("b", "best"),
        ]
        if session.has_ended_contest:
            keys[0] = ("l", "standings")
        return keys

    def press(self, key: str) -> None:
        screen, session = self._screen, self._session
        match key:
            case "n" if search := session.search_for_a_deal:
                deal = partial(self._deal_found, session.record)
                screen.run_in_background("a deal that can be cleared", search, deal)
            case "n":
                screen.message = session.deal_again()
            case "+":
                screen.message = session.rebuy()
            case "t":
                screen.message = session.practise(session.record)
            case "b":
                work = partial(find_best_play, session.settled_hand())
                screen.run_in_background("the best play", work, self._show_hindsight)
            case "e" | "r":
                record = session.settled_hand()
                hindsight, first_key = (self._hindsight, "") if key == "e" else (None, "r")
                practise = partial(self._practise, record)
                screen.app.push_screen(
                    ReplayScreen(
                        record,
                        screen.card_style,
                        hindsight,
                        first_key,
                        session.ledger_path,
                        practise,
                    )
                )
            case "l" if session.contest:
                screen.run_in_background("par", session.ask_standings(), self._show_standings)
            case "l":
                self.show_record()
            case _:
                screen.message = session.result()

    def show_record(self) -> None:
        """Show the player's record. It needs no coach, so it does not wait for one to compile."""
        screen, said = self._screen, self._screen.message

        def show(text: str) -> None:
            screen.message = said
            screen.show_page("Your record", text)

        if is_precompiling():
            show(self._session.players_record())
        else:
            screen.run_in_background("your record", self._session.players_record, show)

    def _deal_found(self, after: HandRecord, deal: int) -> None:
        if self._session.record.id == after.id:
            self._screen.message = self._session.deal_again(deal)

    def _practise(self, record: HandRecord, moves: int) -> None:
        self._screen.message = self._session.practise(record, moves)
        self._screen.redraw()

    def _show_hindsight(self, hindsight: Hindsight) -> None:
        if hindsight.hand == self._session.record.id:
            self._hindsight, self._screen.message = hindsight, hindsight.verdict

    def _show_standings(self, text: str) -> None:
        if self._session.hand.settled:
            self._screen.message = self._session.result()
            self._screen.show_page("Standings", text)
