"""The screen on which a hand is played: its commands, its hints, and what it shows."""

from collections.abc import Callable
from functools import partial

from casino.api.precompile import is_precompiling
from casino.coach.findings import Plan
from casino.coach.messages import ON_WORTH
from casino.ledger.records import InsufficientFundsError
from casino.play import offers, result_text, words
from casino.play.card_style import CardStyle
from casino.play.hints import HintProvider, PendingHint, advise, brief_hint_lines, hint_lines
from casino.play.offers import Offer
from casino.play.screen.layout import Highlights, highlight_move
from casino.play.screen.move_input import Mode, Prompt, Response
from casino.play.screen.move_screen import MoveScreen
from casino.play.screen.settled_keys import SettledKeys
from casino.play.session import NOT_PAID, HeldAction, Session
from casino.play.tutor import Question, Tutor
from casino.support.errors import InputError
from casino.support.phrases import counted

HELP = """\
d or space   Turn the stock, or turn the waste over.
r w 1-9      The obvious move from the reserve, the waste or a pile:
             home if it can go, else onto a pile, else into a space.
m            Choose the move yourself: m, the source, the target (f is home).
g            Go to a seen card of the stock: choose it, and it is turned to.
t            Take a card back, if the rules let you: t, its suit, the pile.
arrows       Move the cursor. Enter picks a card up, and Enter puts it down.
             While you hold cards, up and down take more or fewer.
mouse        Click a card for its obvious move, or drag it where you want.
             A right click picks it up. The keys on the last line click too.

h   Hint: the best plans, on what you can see. h again plays a step,
    p plays the whole plan, and o spells out all the plans.
x   Why not this move? Press x and make the move: it is priced, not played.
u   Undo. With a stake, it stops at the last move that showed a new card.
    y is redo, and z restarts, by undoing all that can be.
a   Auto-move, on or off: cards that no pile can use go home by themselves.
f   Finish, once the rest is forced.
v   The cards seen so far, and those not yet seen.
i   The rules of this game.
l   Your record: hands, clears, streaks and the grade, in each game.
s   Stop, and be paid for the cards that are home.
q   Quit. The hand stays open, and you are told how to resume it.

A move with a price is offered first: y pays, and h asks the coach. Undo stops
at a payment of money too. + is a rebuy, if you cannot pay.
With --tutor, a costly move is questioned: u takes it back, and y goes ahead.

After the hand:
n   Deal again. t is this deal again, for practice.
r   The review: your errors, priced on what you could see, and your luck.
e   Replay. b shows the best that was possible with every card known.
l   The standings of a match or the daily deal; or else your record.
+   Rebuy, if you cannot pay for a hand."""

_MOST_TYPED_AHEAD = 40
_TAKE_BACK = ("u", "n", "backspace", "ctrl+z")
_COMMANDS = frozenset([*"huafsnpoxyzl+", "backspace", "ctrl+z", "ctrl+y", "escape"])


class PlayScreen(MoveScreen):
    """Runs the commands of an open hand. Moves go to `MoveInput`, later keys to `SettledKeys`."""

    def __init__(self, session: Session, card_style: CardStyle) -> None:
        super().__init__(session, card_style, session.greeting)
        self.session, self._hints = session, HintProvider(session)
        self._settled_keys = SettledKeys(self, session)
        #: The next move is to be priced, and not played.
        self._asking_why_not = False
        self._tutor = Tutor(session)
        #: The held action that the tutor was last asked about, and the keys pressed meanwhile.
        self._checked: HeldAction | None = None
        self._typed_ahead: list[str] = []

    def on_mount(self) -> None:
        """Load the coach while the player looks at the deal, if the tutor is going to need it."""
        if self.session.record.tutored and not (self.session.hand.settled or is_precompiling()):
            greeting = self.message
            self.run_in_background("", partial(advise, self.session.view, ()), lambda _: None)
            self.message = greeting

    @property
    def _takes_moves(self) -> bool:
        return not (self.session.hand.settled or self.session.held)

    def press(self, key: str) -> None:
        session = self.session
        if key == "q":
            self.app.exit()
        elif key in ("?", "f1"):
            self.show_page("How to play", HELP)
        elif key == "i":
            self.show_rules(session.record)
        elif key == "v":
            self.show_seen(session.view)
        elif session.held:
            self._answer_the_tutor(key)
        elif session.hand.settled:
            self._settled_keys.press(key)
        elif offer := session.offer:
            self._answer_the_offer(offer, key)
        elif self._input.mode is Mode.STOPPING:
            self._confirm_stop(key)
        elif key in _COMMANDS and not self._input.captures(key):
            self._command(key)
        else:
            self._respond(self._input.press(key))

    def act(self, action: Callable[[], object]) -> None:
        before = self.session.record
        super().act(partial(_offering_a_rebuy, action))
        if self.session.hand.settled and self.session.record != before:
            self._settled_keys.begin()
        if self.refused:  # the hand may have gone on in another window
            self.session.held = None
        if (held := self.session.held) and held is not self._checked:
            self._checked = held
            self.act(partial(self._consult_the_tutor, held))
        elif not held and self._typed_ahead:
            key, *self._typed_ahead = self._typed_ahead
            # Keys that were pressed before an offer are no answer to it.
            if self.refused or self.session.hand.settled or self.session.offer:
                self._typed_ahead = []
            else:
                self.act(partial(self.press, key))

    def _answer_the_offer(self, offer: Offer, key: str) -> None:
        """Only `y` pays, so no key that is held down can. A key that is no answer acts as usual."""
        session = self.session
        if key == "y":
            self.message = session.accept()
        elif key == "0" and offer.forgo:
            self.message = session.decline()
        elif key == "h" and not session.hand.cleared:
            self._ask_for_a_hint()
        else:
            session.withdraw_offer()
            self.message = NOT_PAID
            if key not in ("n", "escape"):
                self.press(key)

    def _consult_the_tutor(self, held: HeldAction) -> None:
        if said := self._tutor.pass_if_compiling():
            self.message = said
            return

        def hear(questions: list[Question]) -> None:
            if self.session.held is held:
                self.message = self._tutor.give(questions)
                if self._tutor.question:  # keys that were pressed before it are no answer
                    self._typed_ahead = []

        self.run_in_background("the tutor's view", self._tutor.ask(), hear)

    def _answer_the_tutor(self, key: str) -> None:
        """Take a key while an action is held. Until the tutor has spoken, most keys wait."""
        if key == "escape" or (self._tutor.question and key in _TAKE_BACK):
            self._typed_ahead = []
            self.message = self._tutor.take_back()
        elif not self._tutor.question:
            self._typed_ahead = [*self._typed_ahead, key][:_MOST_TYPED_AHEAD]
        elif key == "y":
            self.message = self._tutor.play_anyway()

    def _command(self, key: str) -> None:
        session, hints = self.session, self._hints
        self._input.reset()
        self._asking_why_not = key == "x"
        match key:
            case "h" if hints.plan:
                self.message = hints.play_step()
            case "h":
                self._ask_for_a_hint()
            case "p":
                self.message = hints.play_plan()
            case "o":
                self.run_in_background("a hint", hints.ask_hint(), self._show_plans)
            case "x":
                self.message = "Why not which move? Make it, and it is priced."
            case "u" | "backspace" | "ctrl+z":
                self.message = session.hand.undo()
            case "y" | "ctrl+y":
                self.message = session.hand.redo()
            case "z":
                self.message = session.hand.undo(everything=True)
            case "l":
                self._settled_keys.show_record()
            case "a":
                self.message = session.toggle_auto()
            case "f":
                self.message = session.finish()
            case "+":
                self.message = session.rebuy()
            case "s" if (
                offers.rest_is_worth_buying(session.view) and not session.hand.sure_gain.text
            ):
                self.message = session.stop(send_home=False)  # which only makes its offer
            case "s":
                self._input.reset(Mode.STOPPING)
            case "n":
                self.message = session.deal_again()
            case "escape":
                self._input.cursor, self.message = None, ""

    def _respond(self, response: Response) -> None:
        """Show the input's message, or play its finished moves, or price them if so asked."""
        self.session.withdraw_offer()
        if isinstance(response, str):
            self.message = response
        elif response and self._asking_why_not:
            self._asking_why_not = False
            work = self._hints.ask_why_not(response)
            self.run_in_background("that move", work, self._show_why_not)
        elif response:
            self.message = self.session.play_line(response)

    def _confirm_stop(self, key: str) -> None:
        offered = bool(self.session.hand.sure_gain.text)
        self._input.reset()
        self.message = "Playing on."
        if key in ("y", "enter") or (key == "a" and offered):
            self.message = self.session.stop(send_home=key != "a")

    def _ask_for_a_hint(self) -> None:
        meanwhile = self._hints.quick_hint()
        self.run_in_background("a hint", self._hints.ask_hint(), self._show_hint, meanwhile)

    def _show_hint(self, hint: PendingHint) -> None:
        if self._hints.give_hint(hint):
            best, *others = brief_hint_lines(hint.advice, hint.record.staked)
            self.say_hint([best if hint.advice.best.moves else f"{best} Press s.", *others])

    def _show_plans(self, hint: PendingHint) -> None:
        self._show_hint(hint)
        if self._hints.advice and self.is_active:
            plans = hint_lines(hint.advice, hint.record.staked)
            self.show_page("The best plans", "\n\n".join([*plans, ON_WORTH]))

    def _show_why_not(self, answer: tuple[PendingHint, Plan]) -> None:
        self.message = self._hints.give_why_not(answer) or self.message

    def redraw(self) -> None:
        hand = self.session.hand
        self.table_widget.show(hand.view, self._highlights())
        money = result_text.stake_and_balance(hand.record, hand.balance)
        self.paint(
            (self.session.title, "   ".join(part.capitalize() for part in money)),
            words.standing(hand.view, hand.record.paytable, hand.record.staked),
            *self._prompt(),
        )

    def _highlights(self) -> Highlights:
        if self.session.hand.settled:
            return Highlights(is_cleared=self.session.hand.cleared)
        if question := self._tutor.question:
            is_now = question.view == self.session.view
            return highlight_move(question.move) if question.move and is_now else Highlights()
        if (offer := self.session.offer) and offer.move:
            return highlight_move(offer.move)
        if (plan := self._hints.plan) and not (self._input.held or self._input.cursor):
            return highlight_move(plan[0])
        return self._input.highlights()

    def _prompt(self) -> Prompt:
        hand, message = self.session.hand, self.message
        last = [("?", "help"), ("q", "quit")]
        if hand.settled:
            return message, [*self._settled_keys.keys(), *last]
        if self._tutor.question:
            return self._tutor.in_words(), [("u", "take it back"), ("y", "go ahead anyway"), *last]
        if self.session.held:
            return message, [("esc", "take it back"), *last]
        if offer := self.session.offer:
            return self._offer_prompt(offer, last)
        if self._input.mode is Mode.STOPPING:
            return self._stop_prompt()
        if prompt := self._input.prompt(message):
            return prompt
        if self._hints.plan and not hand.can_finish:
            keys = [("h", "play a step"), ("p", "play the plan"), ("o", "all plans")]
            return message, [*keys, ("x", "why not"), ("u", "undo"), *last]
        keys = [("h", "hint"), ("u", "undo"), ("m", "move"), ("g", "go to")]
        # 80 columns have no room for all, and the help has them.
        keys += [("t", "back") if hand.view.rules.take_back else ("v", "seen")]
        keys += [("a", "auto on" if self.session.auto else "auto off"), ("s", "stop"), *last]
        if hand.can_finish:
            message, keys[0] = f"{message} The rest is forced: press f to finish.", ("f", "finish")
        elif hand.dead:
            message = f"{message} {words.DEAD} Press s to settle."
        elif hand.view.base is None:
            message = f"{message} Pick the card that starts the foundations."
        return message.strip(), keys

    def _offer_prompt(self, offer: Offer, last: list[tuple[str, str]]) -> Prompt:
        """Put the offer under what was last said. After a hint there is room only for its price."""
        price = words.amount(offer.cents, self.session.record.staked)
        said = self.message.partition("\n")[0] if self._hints.advice else self.message
        question = f"{said}\n{offer.terms} Pay?".lstrip()
        if sum(map(len, map(words.rows_of, question.splitlines()))) > self.message_rows:
            question = f"{said}\nPay {price}?"
        if offer.forgo:
            keys = [("y", f"pay {price} and settle"), ("0", "settle for nothing"), ("esc", "back")]
        else:
            keys = [("y", f"pay {price}"), ("n", "do not pay"), ("h", "hint"), ("s", "stop")]
        return question, [*keys, *last]

    def _stop_prompt(self) -> Prompt:
        warning = offers.unpaid_warning(self.session.view, self.session.record.staked)
        if (gain := self.session.hand.sure_gain).text:
            keys = [("y", f"{gain.action} and settle"), ("a", "settle as it stands")]
            question = f"{warning} {gain.text} {gain.action.capitalize()} first?"
            return question.lstrip(), [*keys, ("esc", "play on")]
        home = counted(self.session.view.cards_home, "card")
        question = f"{warning} Stop and settle with {home} home?"
        return question.lstrip(), [("y", "settle"), ("esc", "play on")]


def _offering_a_rebuy(action: Callable[[], object]) -> None:
    """Do an action. If money is short, name the key that mends that, and not a command."""
    try:
        action()
    except InsufficientFundsError as error:
        raise InputError(f"{words.shortage_reason(error)}; press + to rebuy") from None
