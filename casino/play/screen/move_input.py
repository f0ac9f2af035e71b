"""The state machine that builds a move from keys, the cursor and the mouse."""

from enum import Enum, auto
from typing import Protocol

from casino.game.cards import FOUNDATIONS, Move
from casino.play import auto_moves, words
from casino.play.screen.canvas import HitTarget
from casino.play.screen.layout import Highlights
from casino.position import stock_reach
from casino.position.hand import View
from casino.support.errors import IllegalMoveError

#: What an input comes to: finished moves, a new message for the player, or nothing yet.
Response = tuple[Move, ...] | str | None
#: A message, and the keys that answer it with what each does.
Prompt = tuple[str, list[tuple[str, str]]]

_TARGETS = frozenset("f0123456789")


class MoveSource(Protocol):
    """What a move is made on: a session's hand, or a drill."""

    @property
    def view(self) -> View: ...


class Mode(Enum):
    """How the next key is read."""

    PLAYING = auto()
    CHOOSING_SOURCE = auto()
    CHOOSING_SUIT = auto()  # of a card to take back
    HOLDING = auto()  # cards, until their target is named
    SOURCE_REFUSED = auto()  # and its target may still be on the way
    PICKING = auto()  # a seen card of the stock to turn to
    STOPPING = auto()  # the screen reads the answer itself


class MoveInput:
    """Holds a half-made move. It plays nothing: the screen is given each move once it is whole."""

    #: Each is set as its mode begins, and is read only in that mode.
    _cards_held: HitTarget
    _picker: "_StockPicker"
    _refusal: str

    def __init__(self, session: MoveSource) -> None:
        self._session = session
        #: The place that the arrow keys have reached, once they are used.
        self.cursor: str | None = None
        self.reset()

    def reset(self, mode: Mode = Mode.PLAYING) -> None:
        """Drop whatever was half done."""
        self.mode = mode
        #: Where the mouse has dragged the held cards to.
        self.pointer: tuple[int, int] | None = None

    @property
    def held(self) -> HitTarget | None:
        return self._cards_held if self.mode is Mode.HOLDING else None

    def captures(self, key: str) -> bool:
        """Whether a key that is otherwise a command belongs to the move being made."""
        if self.mode in (Mode.PICKING, Mode.CHOOSING_SUIT):
            return key != "escape"
        return key == "f" and self.mode is not Mode.PLAYING

    def press(self, key: str) -> Response:
        """Take a key. A stray one leaves the move half made, for the next to end."""
        view = self._session.view
        match self.mode, key:
            case Mode.PICKING, "enter":
                self.reset()
                return self._picker.chosen.moves
            case Mode.PICKING, _:
                self._picker.press(key)
            case _, "left" | "right" | "up" | "down":
                return self._move_cursor(key)
            case _, "enter" if self.cursor:
                return self.select(HitTarget(self.cursor), pick_up=True)
            case _, "enter":
                self.cursor = self._places()[0]
            case Mode.SOURCE_REFUSED, _ if key in _TARGETS:
                self.reset()
                raise IllegalMoveError(self._refusal)
            case Mode.CHOOSING_SUIT, _:
                return self._choose_source(f"f{key}") if f"f{key}" in FOUNDATIONS else None
            case Mode.CHOOSING_SOURCE, "f":
                return self._ask_suit() if view.rules.take_back else self._choose_source(key)
            case Mode.CHOOSING_SOURCE, _ if key in _TARGETS | {"r", "w"} and view.base:
                return self._choose_source(key)
            case Mode.HOLDING, "f":
                return self.select(HitTarget(key))
            case _, "m":
                self.reset(Mode.CHOOSING_SOURCE)
                return "Move from where? Press r, w or a pile."
            case _, "t":
                return self._ask_suit()
            case _, "g":
                self.reset()
                self.mode, self._picker = Mode.PICKING, _StockPicker(view)
            case _ if place := _place_of(key, view):
                return self.select(HitTarget(place))
        return None

    def select(self, hit: HitTarget, pick_up: bool = False) -> Response:
        """Take a key, a click or Enter on a place.

        Cards that are held go there. Otherwise its cards make their obvious move, or are picked up.
        """
        view, held, place = self._session.view, self.held, hit.place
        self.reset()
        if held:
            place = "f" if place in FOUNDATIONS else place
            own_place = "f" if held.place in FOUNDATIONS else held.place
            if place == own_place or place not in _TARGETS:
                return ""
            move = auto_moves.move_between(view, held.place, place, held.depth)
            return (move or Move(held.place, place, held.depth),)
        if place == "f":
            return ""
        if place == "d" or place.startswith("b"):
            return (Move.parse(place),)
        if pick_up and (moves := auto_moves.moves_from(view, place, hit.depth)):
            self.cursor = self.cursor and moves[0].target
            return self._hold(HitTarget(place, moves[0].count))
        return (auto_moves.obvious_move(view, place, hit.depth),)

    def drag(self, hit: HitTarget, pointer: tuple[int, int]) -> str:
        """Hold the cards at `hit` under the mouse pointer."""
        self.pointer = pointer
        return self._hold(hit)

    def highlights(self) -> Highlights:
        held = self.held
        moves = auto_moves.moves_from(self._session.view, held.place) if held else []
        return Highlights(held, frozenset(move.target for move in moves), self.cursor, self.pointer)

    def prompt(self, message: str) -> Prompt | None:
        """Return the message and the key bar of a half-made move, if it has its own."""
        if self.mode is Mode.PICKING:
            keys = [("left/right", "choose"), ("g", "next that plays"), ("enter", "turn to it")]
            return str(self._picker), [*keys, ("esc", "back")]
        if self.mode is Mode.CHOOSING_SUIT:
            keys = [("c", "clubs"), ("d", "diamonds"), ("h", "hearts"), ("s", "spades")]
            return message, [*keys, ("esc", "play on")]
        if self.held:
            keys = [(f"1-{self._session.view.rules.piles}", "pile")]
            if self.held.place not in FOUNDATIONS:
                keys = [("f", "home"), *keys, ("up", "more cards"), ("down", "fewer")]
            return message, [*keys, ("esc", "put back")]
        return None

    def _ask_suit(self) -> str:
        self.reset()
        if not self._session.view.rules.take_back:
            raise IllegalMoveError("under these rules no card comes back off a foundation")
        self.mode = Mode.CHOOSING_SUIT
        return "Take back which suit? Press c, d, h or s."

    def _choose_source(self, place: str) -> Response:
        try:
            if place in ("f", "0"):
                raise IllegalMoveError("a move starts at the reserve, the waste or a pile")
            return self.select(HitTarget(place), pick_up=True)
        except IllegalMoveError as error:
            self.reset(Mode.SOURCE_REFUSED)
            self._refusal = str(error)
            raise

    def _hold(self, hit: HitTarget) -> str:
        cards = words.cards_at(self._session.view, hit.place)
        depth = max(1, min(hit.depth, len(cards)))
        self.mode, self._cards_held = Mode.HOLDING, HitTarget(hit.place, depth)
        return f"Holding {words.listed(cards[-depth:])}. Where to?"

    def _places(self) -> list[str]:
        """List the places that the cursor can reach, from left to right."""
        view = self._session.view
        if view.base is None:
            return [f"b{number}" for number in range(1, len(view.base_choices) + 1)]
        piles = [str(number) for number in range(1, view.rules.piles + 1)]
        if self.held:
            return piles if self.held.place in FOUNDATIONS else [*piles, "f"]
        homes = [
            home for home in FOUNDATIONS if view.rules.take_back and words.cards_at(view, home)
        ]
        return ["d", "w", *"r" * bool(view.rules.reserve), *piles, *homes]

    def _move_cursor(self, key: str) -> Response:
        """Take an arrow key. While cards are held, up and down take more or fewer."""
        places, held = self._places(), self.held
        if held and key in ("up", "down"):
            return self._hold(HitTarget(held.place, held.depth + (1 if key == "up" else -1)))
        if self.cursor not in places:
            self.cursor = places[0]
        elif key in ("left", "right"):
            index = places.index(self.cursor) + (1 if key == "right" else -1)
            self.cursor = places[index % len(places)]
        elif "d" in places:
            self.cursor = places[0 if key == "up" else 2]
        return None


def _place_of(key: str, view: View) -> str | None:
    if key in tuple("0123456789") and view.base is None:
        return f"b{int(key) or 10}"
    return "d" if key == "space" else key if key in tuple("drw123456789") else None


class _StockPicker:
    """A menu of the seen cards that turning the stock can bring up."""

    def __init__(self, view: View) -> None:
        self._cards = stock_reach.in_reach(view)
        if not self._cards:
            raise IllegalMoveError("no seen card can be turned to")
        self._at = next((at for at, card in enumerate(self._cards) if card.can_play), 0)

    @property
    def chosen(self) -> stock_reach.InReach:
        return self._cards[self._at]

    def press(self, key: str) -> None:
        cards = self._cards
        onward = [(self._at + step) % len(cards) for step in range(1, len(cards) + 1)]
        if key == "g":
            self._at = next((at for at in onward if cards[at].can_play), onward[0])
        elif key in ("left", "right"):
            self._at = (self._at + (1 if key == "right" else -1)) % len(cards)

    def __str__(self) -> str:
        return f"Turn to (* can play): {stock_reach.in_words(self._cards, self.chosen)}"
