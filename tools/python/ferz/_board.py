"""Positions and moves, after python-chess."""

import copyreg
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ferz import _native as native
from ferz._errors import within
from ferz._native import Move as Move
from ferz._running import Progress, run
from ferz._svg import draw
from ferz._variant import VariantLike


@dataclass(frozen=True)
class Piece:
    name: str
    color: str
    _symbol: str = field(repr=False)

    def symbol(self) -> str:
        """As FEN writes it."""
        return self._symbol

    def __str__(self) -> str:
        return self._symbol


@dataclass(frozen=True)
class Outcome:
    #: The reason, in the rules' words.
    termination: str
    #: Empty for a draw.
    winners: tuple[str, ...]
    #: Whether it has to be claimed, as play could go on.
    is_claim: bool
    _result: str = field(repr=False)

    @property
    def winner(self) -> str | None:
        """None unless exactly one player has won."""
        return self.winners[0] if len(self.winners) == 1 else None

    def result(self) -> str:
        return self._result


class LegalMoves(tuple[Move, ...]):
    """The moves of one position. It does not follow the board, so moves may be pushed in a loop over it."""

    __slots__ = ()

    def count(self, value: object = None) -> int:
        return len(self) if value is None else super().count(value)


class Board(native.Board):
    """A position, and the moves that led to it. Wherever a move is taken, its text in any notation will do."""

    if TYPE_CHECKING:

        def peek(self) -> Move: ...

    def perft(
        self, depth: int, *, threads: int | None = None, hash_megabytes: int = 0, progress: Progress | None = None
    ) -> int:
        """The number of sequences of `depth` plies; by default on every core. `progress` gets the share done."""
        return self._count(within(depth, 0, native.MAX_PERFT_DEPTH, "the depth"), threads, hash_megabytes, progress)[0]

    def divide(
        self, depth: int, *, threads: int | None = None, hash_megabytes: int = 0, progress: Progress | None = None
    ) -> dict[Move, int]:
        """The count under each legal move."""
        return self._count(within(depth, 1, native.MAX_PERFT_DEPTH, "the depth"), threads, hash_megabytes, progress)[1]

    def _count(
        self, depth: int, threads: int | None, hash_megabytes: int, progress: Progress | None
    ) -> tuple[int, dict[Move, int]]:
        board = self.copy(stack=False)
        return run(lambda *options: native.perft(board, depth, *options), threads, hash_megabytes, progress)

    def svg(
        self,
        *,
        size: int | None = None,
        flipped: bool = False,
        squares: Iterable[int | str] | None = None,
        seen_by: str | None = None,
    ) -> str:
        """A picture, `size` pixels wide. It marks `squares`, or else the last move unless `seen_by` is given."""
        if squares is None:
            stack = self.move_stack if seen_by is None else []
            squares = [s for s in (stack[-1].from_square, stack[-1].to_square) if s is not None] if stack else []
        marked = [self.variant.parse_square(square) if isinstance(square, str) else square for square in squares]
        return draw(self._seen_by(seen_by) if seen_by is not None else self, marked, size, flipped)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __copy__(self) -> "Board":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return vars(copyreg)["__newobj__"], (type(self),), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return {"variant": self.variant, "fen": self.root().fen(), "moves": [move.uci() for move in self.move_stack]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        native.Board.__init__(self, state["variant"], state["fen"])
        for move in state["moves"]:
            self.push(move)

    def __repr__(self) -> str:
        return f"Board({self.variant.name!r}, {self.fen()!r})"


native.add_peek(Board)


def as_board(start: Board | VariantLike) -> Board:
    return start if isinstance(start, Board) else Board(start)
