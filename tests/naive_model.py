"""A second implementation of the game, written to be obviously right, to compare against.

It shares no code with the engine. Cards and moves are text, places are lists, and the legal
moves are found by trying every move there is.
"""

from copy import copy

RANKS = "A23456789TJQK"
ABOVE = dict(zip(RANKS, RANKS[1:] + "A", strict=True))


class Card(str):
    """A card's name, whether the player has seen this very card, and whether it was dealt home."""

    seen = stays = False

    def clone(self):
        other = Card(self)
        other.seen, other.stays = self.seen, self.stays
        return other


def red(card):
    return card[1] in "DH"


class NaiveGame:
    """`rules` is any object with the options as attributes. Every list has its top card last."""

    def __init__(self, rules, pack):
        self.rules = rules
        self.stock = [Card(name) for name in reversed(pack.split())]
        self.waste, self.packet, self.foundations, self.base_choices = [], [], [], []
        self.piles = [[] for _ in range(rules.piles)]
        self.face_down = [[] for _ in range(rules.piles)]
        self.pass_number, self.instalments = 1, 1
        self.base = None if rules.base in ("dealt", "chosen") else rules.base

        if rules.base_laid:
            self.foundations = [[card] for card in self.stock if card[0] == self.base]
            self.stock = [card for card in self.stock if card[0] != self.base]
        for foundation in self.foundations:
            foundation[0].stays = True
        self.reserve = self.take(rules.reserve)
        if rules.base == "chosen":
            self.base_choices = self.take(rules.piles + 1)
        else:
            if rules.base == "dealt":
                self.start_foundations(self.stock.pop())
            for row in range(rules.piles if rules.layout == "staircase" else 1):
                for pile in range(row, rules.piles):
                    self.face_down[pile].append(self.stock.pop())
        self.settle()

    def clone(self):
        """Far quicker than a deep copy. Once the base is known, only an unseen card can change."""

        def anew(items):
            if items and isinstance(items[0], list):
                return list(map(anew, items))
            return [card if card.seen and self.base else card.clone() for card in items]

        other = copy(self)
        vars(other).update((k, anew(v)) for k, v in vars(self).items() if isinstance(v, list))
        return other

    def take(self, count):
        return [self.stock.pop() for _ in range(count)]

    def start_foundations(self, card):
        self.base, card.stays = card[0], True
        self.foundations.append([card])

    def settle(self):
        """Do what happens by itself, and note what the player can now see."""
        for pile, covered in zip(self.piles, self.face_down, strict=True):
            if not pile and covered:
                pile.append(covered.pop())
            if not pile and self.reserve and self.rules.auto_fill and self.base:
                pile.append(self.reserve.pop())
        reserve = self.reserve if self.rules.reserve_open else self.reserve[-1:]
        waste = self.waste if self.rules.packet == "all" else self.waste[-1:]
        for place in [reserve, waste, self.base_choices, *self.piles, *self.foundations]:
            for card in place:
                card.seen = True

    @property
    def cards_home(self):
        return sum(len(foundation) for foundation in self.foundations)

    def outlay(self, paytable):
        """All that has fallen due, in cents."""
        paid = paytable.price_cents
        if paytable.instalments_cents:
            paid = sum(paytable.instalments_cents[: self.instalments])
        return paid * self.rules.decks + paytable.redeal_fee_cents * (self.pass_number - 1)

    def net(self, paytable):
        """The result of stopping now, for a player who buys the rest of the price if that pays."""
        owed = sum(paytable.instalments_cents[self.instalments :]) * self.rules.decks
        suits = sum(len(foundation) == 13 for foundation in self.foundations)
        pay = paytable.payout(self.cards_home, self.rules.decks) + suits * paytable.suit_bonus_cents
        return max(pay - owed, 0) - self.outlay(paytable)

    def place(self, name):
        if name == "r":
            return self.reserve
        return self.waste if name == "w" else self.piles[int(name) - 1]

    def foundation_continued_by(self, card):
        for foundation in self.foundations:
            if len(foundation) < 13 and card == ABOVE[foundation[-1][0]] + foundation[-1][1]:
                return foundation
        return None

    def builds_on(self, card, under):
        if under[0] != ABOVE[card[0]] or (under[0] == self.base and not self.rules.build_on_base):
            return False
        fits = {"alternate": red(card) != red(under), "suit": card[1] == under[1], "any": True}
        return fits[self.rules.build]

    def allows(self, source, target, count):
        cards = self.place(source)
        card = cards[-count]
        if target == "f":
            return count == 1 and (card[0] == self.base or bool(self.foundation_continued_by(card)))
        onto = self.place(target)
        if source == target or (onto and not self.builds_on(card, onto[-1])):
            return False
        whole = count == len(cards)
        sizes = {
            "card": count == 1,
            "pile": whole,
            "card-or-pile": count == 1 or whole,
            "run": True,
        }
        if source.isdigit() and not sizes[self.rules.moves]:
            return False
        if onto:
            return True
        if source.isdigit() and whole and not self.face_down[int(source) - 1]:
            return False
        takes = {"waste": source in "rw", "any": True, "king": card[0] == "K"}
        return takes[self.rules.spaces]

    def taller_foundation(self, suit):
        """Of two that are level, one whose top card is free to leave."""
        ours = [cards for cards in self.foundations if cards[0][1] == suit.upper()]
        return max(ours, key=lambda cards: (len(cards), not cards[-1].stays), default=[])

    def allows_back(self, suit, target):
        foundation = self.rules.take_back and self.taller_foundation(suit)
        if not foundation or foundation[-1].stays:
            return False
        if self.place(target):
            return self.builds_on(foundation[-1], self.place(target)[-1])
        return {"waste": False, "any": True, "king": foundation[-1][0] == "K"}[self.rules.spaces]

    def legal_moves(self):
        if self.base is None:
            return {f"b{n + 1}" for n in range(len(self.base_choices))}
        piles = "123456789"[: self.rules.piles]
        if self.cards_home == 52 * self.rules.decks:
            return set()
        moves = {f"f{suit}{to}" for suit in "cdhs" for to in piles if self.allows_back(suit, to)}
        for source in "rw" + piles:
            movable = self.place(source)[-1:] if source in "rw" else self.place(source)
            for count in range(1, len(movable) + 1):
                for target in "f" + piles:
                    if self.allows(source, target, count):
                        moves.add(notation(source, target, count))
        if self.stock or (self.waste and self.pass_number != self.rules.passes):
            moves.add("d")
        if self.rules.forced_wrap and self.base != "A":
            tops = {move: self.place(move[0])[-1] for move in moves if move.endswith("f")}
            forced = {
                move
                for move, card in tops.items()
                if card[0] in "KA" and self.foundation_continued_by(card)
            }
            return forced or moves
        return moves

    def play(self, move):
        if move == "d" and self.stock and self.waste:
            self.instalments = 3
        elif move[0] not in "db":
            self.instalments = max(self.instalments, 2)
        if move == "d" and self.stock:
            self.packet = self.take(min(self.rules.draw, len(self.stock)))
            self.waste += self.packet
        elif move == "d":
            self.stock, self.waste, self.packet = self.waste[::-1], [], []
            self.pass_number += 1
        elif move[0] == "f":
            self.place(move[2]).append(self.taller_foundation(move[1]).pop())
            self.foundations = [cards for cards in self.foundations if cards]
        elif move[0] == "b":
            self.start_foundations(self.base_choices.pop(int(move[1:]) - 1))
            self.piles, self.base_choices = [[card] for card in self.base_choices], []
        else:
            source, count = self.place(move[0]), int(move[3:] or 1)
            cards = source[-count:]
            del source[-count:]
            if move[0] == "w":
                self.packet = self.packet[:-1]
            if move[1] != "f":
                self.place(move[1]).extend(cards)
            elif cards[0][0] == self.base:
                self.foundations.append(cards)
            else:
                self.foundation_continued_by(cards[0]).extend(cards)
        self.settle()

    def greedy_move(self):
        piles = "123456789"[: self.rules.piles]
        merges = [
            notation(source, target, len(self.place(source)))
            for source in piles
            for target in piles
        ]
        order = [
            "b1",
            "rf",
            *[f"{pile}f" for pile in piles],
            "wf",
            *[f"r{pile}" for pile in piles],
            *merges,
            *[f"w{pile}" for pile in piles if self.place(pile)],
            *[f"w{pile}" for pile in piles],
            "d",
        ]
        legal = self.legal_moves()
        return next((move for move in order if move in legal), None)

    def play_greedily(self):
        """Play the `greedy` policy to its end, and return its moves."""
        moves, idle = [], False
        while move := self.greedy_move():
            if move != "d":
                idle = False
            elif not self.stock:
                if idle:
                    break
                idle = True
            self.play(move)
            moves.append(move)
        return moves


def notation(source, target, count):
    return source + target + ("" if count == 1 else f"x{count}")
