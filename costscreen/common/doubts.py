"""What a file leaves in doubt, as plain values that the window, the command line and Python share.

The analyst calls a `Doubt` a question. Each of its `Reply`s may change how the records are read,
and `settle` works through them all. The reply that was chosen is kept as an `Answer`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from costscreen.common.errors import InputError

# Whatever a reply changes: a study's inputs, or the coding of new records.
T = TypeVar("T")

EVERY_COLUMN = "*"


@dataclass(frozen=True)
class Reply(Generic[T]):
    # One word, for the command line.
    name: str
    # On the button, and in the report. Like `Doubt.asks`, it is saved.
    words: str
    # None leaves everything as it is.
    change: Callable[[T], T] | None = field(default=None, compare=False)
    # An ordinary option with the same effect, such as `--missing "grip=99"`.
    same_as: str = ""


@dataclass(frozen=True)
class Answer:
    """A settled doubt, as a study, a test and a report hold it."""

    key: str
    reply: str
    asks: str
    words: str

    def __str__(self) -> str:
        return f"{self.asks} {self.words}."


@dataclass(frozen=True)
class Doubt(Generic[T]):
    kind: str
    # Empty where it is about the whole file.
    column: str
    # The question. It is saved, so it holds no count, row or rare answer.
    asks: str
    # The evidence, with its rows and values. It is shown and never saved.
    seen: str
    # The suggested one comes first.
    replies: tuple[Reply[T], ...]
    # An offer can be passed over: nothing is misread without it.
    offer: bool = False

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.column}" if self.column else self.kind

    @property
    def suggested(self) -> Reply[T]:
        return self.replies[0]

    def reply(self, name: str) -> Reply[T] | None:
        return next((each for each in self.replies if each.name == name), None)

    def option(self, reply: Reply[T]) -> str:
        return f'--answer "{self.key}={reply.name}"'

    def answer(self, reply: Reply[T]) -> Answer:
        return Answer(self.key, reply.name, self.asks, reply.words)

    def __str__(self) -> str:
        lines = [f"{self.asks} {self.seen}"]
        for reply in self.replies:
            mark = " (suggested)" if reply is self.suggested else ""
            other = f" or {reply.same_as}" if reply.same_as else ""
            lines.append(f"   - {reply.words}{mark}: {self.option(reply)}{other}")
        return "\n".join(lines)


class OpenQuestions(InputError):
    """Every question that must be answered before the records can be used, worst first."""

    def __init__(self, questions: Sequence[Doubt[Any]], then: InputError | None = None) -> None:
        self.questions = tuple(questions)
        count = "is 1 question" if len(questions) == 1 else f"are {len(questions):,} questions"
        parts = [f"There {count} about the records."]
        parts += [f"{number}. {doubt}" for number, doubt in enumerate(questions, 1)]
        if then:
            parts.append(f"Also: {then.with_option}")
        parts.append("Give an option for each, or take the suggestions: --accept-suggestions")
        super().__init__("\n\n".join(parts))


@dataclass(frozen=True)
class Answering:
    """What the caller has said in advance."""

    # A reply's name for each key. "codes:*" stands for every column with that kind of question.
    given: Mapping[str, str] = field(default_factory=dict)
    accept_suggestions: bool = False
    # The answers that a saved test was designed with. They hold where the same doubt comes up.
    carried: Sequence[Answer] = ()

    def reply_to(self, doubt: Doubt[T]) -> Reply[T] | None:
        given = {key.casefold(): name.casefold() for key, name in self.given.items()}
        if name := given.get(doubt.key.casefold()):
            if reply := doubt.reply(name):
                return reply
            names = ", ".join(each.name for each in doubt.replies)
            raise InputError(f'"{name}" is not an answer to "{doubt.key}". Choose from: {names}.')
        names_to_try = [
            given.get(f"{doubt.kind}:{EVERY_COLUMN}", ""),
            *(a.reply for a in self.carried if (a.key, a.asks) == (doubt.key, doubt.asks)),
            doubt.suggested.name if self.accept_suggestions else "",
        ]
        return next(filter(None, map(doubt.reply, names_to_try)), None)


@dataclass(frozen=True)
class Settled(Generic[T]):
    # With the answers made and, for the doubts that are still open, the suggestions.
    state: T
    answers: tuple[Answer, ...] = ()
    open: tuple[Doubt[T], ...] = ()
    offers: tuple[Doubt[T], ...] = ()
    # What stopped the search for further doubts.
    error: InputError | None = None

    def require(self) -> T:
        """The state, unless anything is left to put right."""
        if self.open:
            raise OpenQuestions(self.open, self.error)
        if self.error:
            raise self.error
        return self.state


def settle(
    state: T, stages: Callable[[T], Iterable[Iterable[Doubt[T]]]], answering: Answering
) -> Settled[T]:
    """Find every doubt in one go.

    One answer can raise or remove later doubts. So `stages` yields them in groups, and begins
    again after any group that changed the state. An open doubt is passed by its suggestion,
    and an offer is not taken.
    """
    met: set[str] = set()
    answers: list[Answer] = []
    unanswered: list[Doubt[T]] = []
    offers: list[Doubt[T]] = []
    try:
        before = None
        while state is not before:
            before = state
            for stage in stages(before):
                for doubt in stage:
                    if doubt.key in met:
                        continue
                    met.add(doubt.key)
                    if reply := answering.reply_to(doubt):
                        answers.append(doubt.answer(reply))
                    elif doubt.offer:
                        offers.append(doubt)
                        continue
                    else:
                        unanswered.append(doubt)
                    if change := (reply or doubt.suggested).change:
                        state = change(state)
                if state is not before:
                    break
    except InputError as error:
        return Settled(state, tuple(answers), tuple(unanswered), tuple(offers), error)
    return Settled(state, tuple(answers), tuple(unanswered), tuple(offers))
