"""Tokens and their ids."""

from collections.abc import Iterable, Sequence

SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNK, START, END = range(len(SPECIALS))


class Vocabulary:
    """The special ids, then the tokens from commonest to rarest, as sampled softmax needs."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self.spellings = [""] * len(SPECIALS) + self.tokens
        self._ids = {token: index for index, token in enumerate(tokens, len(SPECIALS))}

    def __len__(self) -> int:
        return len(self.spellings)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """The ids and then END, so that even an empty text has a length."""
        return [*(self._ids.get(token, UNK) for token in tokens), END]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.spellings[index] for index in ids)
