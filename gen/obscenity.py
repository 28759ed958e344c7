"""Keeping listed phrases out of replies, however the tokens cut them.

Shapes: S states, A letters, V vocabulary, R rows.
"""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from corpora.vocabulary import Vocabulary
from gen.rules import spelling_table
from gen.search import Rule

_SPOILT = 1  # the state of a text that holds a phrase; 0 is that of the empty text


def obscene_phrases() -> list[str]:
    lines = Path(__file__).with_name("obscene.txt").read_text(encoding="utf-8").splitlines()
    return [phrase for line in lines if not line.startswith("#") for phrase in line.split()]


def without_phrases(phrases: Sequence[str], vocabulary: Vocabulary, device: torch.device) -> Rule:
    """No token may complete a phrase. A reply's state is the longest start of one that ends it."""
    alphabet, spellings = spelling_table(vocabulary)
    by_letter = _automaton(phrases, alphabet)
    by_token = torch.arange(len(by_letter))[:, None].expand(-1, len(vocabulary)).clone()  # [S, V]
    for letters in spellings.T:
        by_token[:, letters > 0] = by_letter[by_token[:, letters > 0], letters[letters > 0]]
    by_token = by_token.to(device)
    banned = by_token == _SPOILT

    def rule(scores: Tensor, replies: Tensor) -> Tensor:
        states = replies.new_zeros(len(replies))
        for tokens in replies.T:
            states = by_token[states, tokens]
        return scores.masked_fill_(banned[states], -torch.inf)

    return rule


def _automaton(phrases: Sequence[str], alphabet: dict[str, int]) -> Tensor:
    """[S, 1 + A]: the state that follows each state and letter, as in Aho and Corasick's search."""
    starts = sorted({phrase[:n] for phrase in phrases for n in range(1, len(phrase))})
    states = {"": 0} | {start: state for state, start in enumerate(starts, _SPOILT + 1)}
    table = torch.zeros(2 + len(starts), 1 + len(alphabet), dtype=torch.long)
    table[_SPOILT] = _SPOILT
    # A longer match overwrites a shorter one, and a whole phrase overwrites both.
    targets = [(start, states[start]) for start in sorted(starts, key=len)]
    for text, target in targets + [(phrase, _SPOILT) for phrase in phrases]:
        if text[-1] in alphabet:
            sources = [state for start, state in states.items() if start.endswith(text[:-1])]
            table[sources, alphabet[text[-1]]] = target
    return table
