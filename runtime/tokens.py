"""A new model's tokens."""

from collections import Counter
from collections.abc import Sequence

from corpora.batching.tokenised import tokenise
from corpora.text.tokenizers import Tokenizer, learn_tokenizer
from corpora.text.vocabulary import Vocabulary
from runtime.settings import ModelSettings


def learn_tokens(settings: ModelSettings, texts: Sequence[str]) -> tuple[Tokenizer, Vocabulary]:
    tokenizer = learn_tokenizer(settings.tokenizer, texts, subwords=settings.subwords)
    return tokenizer, build_vocabulary(settings, tokenise(tokenizer, texts).counts())


def build_vocabulary(settings: ModelSettings, counts: Counter[str]) -> Vocabulary:
    ranked = counts.most_common(settings.max_vocab)
    return Vocabulary([token for token, count in ranked if count >= settings.min_count])
