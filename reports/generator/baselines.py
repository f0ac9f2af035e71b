"""The two players that `expert` is held against at BSD's wager."""

from casino import Bot, Move, View


def never_buying(view: View) -> None:
    """Stop at the deal, and so pay only the first instalment."""


class AlwaysBuying:
    """Play as `expert` does but never quit: where it would, pay whatever moving a card takes."""

    def __init__(self) -> None:
        self.experts = [Bot("expert"), Bot("expert:dollars=false")]

    def choose(self, view: View) -> Move | None:
        while self.experts:
            if move := self.experts[0].choose(view):
                return move
            del self.experts[0]
        return None
