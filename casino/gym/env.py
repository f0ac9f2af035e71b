"""The environment, and `Agent`, which makes a policy of a trained model."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from casino.engine.game_buffer import GameStruct
from casino.game.cards import Move, decode_move
from casino.game.deal_numbers import MAX_DEAL, check_deal
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.gym import encoding
from casino.gym.encoding import CARDS_HOME, CIRCLED, ENDED, ILLEGAL, STOP, Encoder, advance, encode
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import as_rules
from casino.jit.structs import Records
from casino.position.hand import View
from casino.position.notation import write_position
from casino.position.table_conversion import outcome_of, position_of
from casino.support.errors import InputError, quoted

Array = NDArray[np.int8]
#: Episodes are dealt from here up, far above the deals of any seed that one would measure on.
_FIRST_DEAL = 2**62


class CanfieldEnv(gymnasium.Env[Array, Any]):
    """One hand is an episode. Its rewards add up to its winnings less its outlay, in dollars."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 2}  # type: ignore[misc]

    def __init__(
        self,
        rules: Rules | str = "canfield",
        paytable: PaytableLike | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.rules, self.paytable = as_rules(rules), as_paytable(paytable) or Paytable()
        self.render_mode = render_mode
        self.action_names = encoding.action_names(self.rules)
        self._attach()
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))
        shape = self._observation.shape
        self.observation_space = gymnasium.spaces.Box(0, encoding.LARGEST, shape, np.int8)
        decks = self.rules.decks
        stake, pays = self.paytable.stake(decks), self.paytable.payouts(decks)
        #: By the cards home, if those decide it.
        self._net = [] if self.paytable.depends_on_play else [paid - stake for paid in pays]
        #: The cents rewarded so far, or None while no episode is under way.
        self._rewarded: int | None = None

    def _attach(self, records: Records | None = None) -> None:
        encoder = Encoder(self.rules, bool(self.paytable.instalments_cents))
        if records is not None:
            encoder.records[:] = records
        self._face_down, self._records = encoder.face_down, encoder.records
        self._observation, self._mask = encoder.observation, encoder.mask

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Attach a copy's arrays to its record again, since copying separates them."""
        vars(self).update(state)
        self._attach(self._records)

    @property
    def _table(self) -> Any:
        return GameStruct.from_buffer(self._records).table  # the game comes first in the record

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal a new hand: at random, or the one of `options={"deal": N}`."""
        super().reset(seed=seed)
        for key in (options or {}).keys() - {"deal"}:
            raise InputError(f"reset has no option {quoted(key)}; the only one is deal")
        deal = options["deal"] if options else self.np_random.integers(_FIRST_DEAL, MAX_DEAL)
        home = encoding.begin(self._records, self._face_down, check_deal(deal))
        self._rewarded = 0
        info = {"action_mask": self._mask.copy(), "cards_home": home, "illegal": False}
        return self._observation.copy(), info

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._rewarded is None:
            raise gymnasium.error.ResetNeeded("no hand is under way; call reset()")
        outcome = advance(self._records, int(action))
        home = outcome & CARDS_HOME
        net = self._net[home] if self._net else self._net_of_stopping()
        reward = (net - self._rewarded) / 100
        self._rewarded = None if outcome & (ENDED | CIRCLED) else net
        info = {"action_mask": self._mask.copy(), "cards_home": home, "illegal": outcome >= ILLEGAL}
        return self._observation.copy(), reward, outcome & ENDED > 0, outcome & CIRCLED > 0, info

    def _net_of_stopping(self) -> int:
        return self.paytable.net_on_stopping(outcome_of(self._table), self.rules.decks)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the mask, under the name by which maskable agents ask for it."""
        return np.array(self._mask, np.bool_)

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        return write_position(position_of(self.rules, self.paytable, self._table))


#: Given an observation and its mask, an action.
Act = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Agent:
    """A policy that shows `act` just what the environment would, and plays its actions."""

    act: Act

    def choose(self, view: View) -> Move | None:
        encoder = _encoder(view.rules, bool(view.paytable.instalments_cents), threading.get_ident())
        encoder.records["game"]["table"] = view.table
        encode(encoder.records)
        action = int(self.act(encoder.observation.copy(), encoder.mask.copy()))
        if not (0 <= action < len(encoder.mask) and encoder.mask[action]):
            raise ValueError(f"the agent chose action {action}, which its mask forbids")
        return None if action == STOP else decode_move(int(encoder.move_of[action]))


@lru_cache(maxsize=16)
def _encoder(rules: Rules, has_instalments: bool, thread: int) -> Encoder:
    return Encoder(rules, has_instalments)
