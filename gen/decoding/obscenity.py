"""Keeping listed phrases out of replies, however the tokens cut them.

Shapes: S states, A letters, V vocabulary, R rows.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from corpora.text.vocabulary import END, Vocabulary
from gen.decoding.rules import spelling_table

LIST = Path(__file__).with_name("obscene.txt")

_STOP = "\n"  # a letter for the end of a reply; no normalised text holds it
_MATCHED = 1  # the state of a text that holds a phrase; 0 is that of the empty text


@dataclass(frozen=True)
class Phrases:
    banned: Sequence[str]
    innocent: Sequence[str] = ()
    """Each ends in a banned phrase, which is harmless there, as 妈的 is in 妈妈的."""
    unless: Mapping[str, str] = field(default_factory=dict)
    """More phrases, each banned unless one of its letters comes next, as 心 does in 我操心."""

    @cached_property
    def _starts(self) -> re.Pattern[str]:
        return re.compile("(?={})".format("|".join(map(re.escape, self.banned))))

    def found_in(self, text: str) -> bool:
        text += _STOP
        if any(re.search(f"{phrase}[^{letters}]", text) for phrase, letters in self.unless.items()):
            return True
        return any(
            text.startswith(phrase, start.start())
            and not text[: start.start() + len(phrase)].endswith(tuple(self.innocent))
            for start in self._starts.finditer(text)
            for phrase in self.banned
        )

    def spelt_out(self, vocabulary: Vocabulary) -> "Phrases":
        """Without `unless`: each of those is banned with every other letter that could follow."""
        banned, alphabet = list(self.banned), {*"".join(vocabulary.tokens), _STOP}
        for phrase, letters in self.unless.items():
            if set(letters).isdisjoint(vocabulary.tokens):  # a reply could not go on from there
                banned.append(phrase)
            else:
                banned += [phrase + letter for letter in alphabet - set(letters)]
        return Phrases(banned, self.innocent)


@cache
def obscenities() -> Phrases:
    lines = LIST.read_text(encoding="utf-8").splitlines()
    listed = (word for line in lines if not line.startswith("#") for word in line.split())
    words = [word.replace("$", _STOP) for word in listed]
    return Phrases(
        banned=[word for word in words if word[0] != "+" and "/" not in word],
        innocent=[word[1:] for word in words if word[0] == "+"],
        unless=dict(word.split("/") for word in words if "/" in word),
    )


def is_obscene(text: str) -> bool:
    """Whether a normalised text holds a listed phrase."""
    return obscenities().found_in(text)


class NoPhrases:
    """No token may complete a phrase. A reply's state is the longest start of one that ends it."""

    def __init__(self, phrases: Phrases, vocabulary: Vocabulary, device: torch.device) -> None:
        alphabet, spellings = spelling_table(vocabulary)
        spellings[END, 0] = alphabet.setdefault(_STOP, 1 + len(alphabet))
        by_letter = _automaton(phrases.spelt_out(vocabulary), alphabet)

        # Most tokens hold no letter of any phrase. They share a column, which leads to state 0.
        in_a_phrase = by_letter[0].bool() | by_letter[_MATCHED + 1 :].any(0)
        special = ~spellings.any(1)
        has_column = in_a_phrase[spellings].any(1) | special
        tokens = has_column.nonzero()[:, 0]
        by_token = _after_tokens(by_letter, spellings[tokens])
        self._columns = (has_column.cumsum(0) * has_column).to(device)  # [V]
        self._next_state = pad(by_token, (1, 0)).to(device)  # [S, columns]

        completes = by_token == _MATCHED
        risky = completes[0] | completes[_MATCHED + 1 :].any(0)
        self._risky_tokens, self._completes = (
            tokens[risky].to(device),
            completes[:, risky].to(device),
        )

    def __call__(self, scores: Tensor, replies: Tensor) -> Tensor:
        states = replies.new_zeros(len(replies))
        for column in self._columns[replies].T:
            states = self._next_state[states, column]
        rows, which = self._completes[states].nonzero(as_tuple=True)
        scores[rows, self._risky_tokens[which]] = -torch.inf
        return scores


def _after_tokens(by_letter: Tensor, spellings: Tensor) -> Tensor:
    """[S, tokens]: the state that follows each state and each of these tokens."""
    states = torch.arange(len(by_letter), dtype=torch.int32)[:, None].repeat(1, len(spellings))
    for letters in spellings.T:
        going = letters > 0
        states[:, going] = by_letter[states[:, going], letters[going]]
    return states


def _automaton(phrases: Phrases, alphabet: dict[str, int]) -> Tensor:
    """[S, 1 + A]: the state that follows each state and letter, as in Aho and Corasick's search."""
    every = (*phrases.banned, *phrases.innocent)
    starts = sorted({phrase[:n] for phrase in every for n in range(1, len(phrase))})
    states = {"": 0} | {start: state for state, start in enumerate(starts, _MATCHED + 1)}

    ending_in = defaultdict(list)
    for start, state in states.items():
        for place in range(len(start) + 1):
            ending_in[start[place:]].append(state)

    def endings(texts: Iterable[str]) -> Iterator[tuple[str, tuple[list[int], int]]]:
        """Each text, with the cells of `next_state` at which it ends."""
        for text in texts:
            if text[-1] in alphabet:
                yield text, (ending_in[text[:-1]], alphabet[text[-1]])

    next_state = np.zeros((2 + len(starts), 1 + len(alphabet)), np.int32)
    for start, cells in endings(sorted(starts, key=len)):  # a longer match overwrites a shorter one
        next_state[cells] = states[start]
    matched = np.zeros_like(next_state, bool)
    for texts, value in ((phrases.banned, True), (phrases.innocent, False)):
        for _, cells in endings(texts):
            matched[cells] = value
    matched[_MATCHED] = True
    next_state[matched] = _MATCHED
    return torch.from_numpy(next_state)
