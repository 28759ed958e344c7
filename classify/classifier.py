"""A trained classifier: texts in, emotions out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from classify.encoded import EncodedDialogues
from classify.models.dialogue import DialogueNetwork
from classify.models.ket import KET
from classify.models.network import Network
from classify.models.pretrained import PretrainedEncoder
from classify.settings import ClassifierSettings
from corpora.batching.batches import sorted_batches
from corpora.emotions import in_order
from corpora.records import Dialogue, Pair
from corpora.text.normalise import normalise, normalise_chinese
from corpora.text.tokenizers import Tokenizer
from runtime.device import autocast, device_of
from runtime.embeddings.initialise import initialise_embedding, reduce_dimensions
from runtime.embeddings.pretrained import pretrained_vectors
from runtime.folder import StoredModel
from runtime.hub import PretrainedTokenizer, load_pretrained
from runtime.settings import check_range
from runtime.tokens import learn_tokens

_BATCH = 128
_EMBEDDING_STD = 0.2


@dataclass(frozen=True, slots=True)
class Verdict:
    text: str
    emotion: str
    probabilities: dict[str, float]


class Classifier(StoredModel[ClassifierSettings, Network]):
    kind = "classifier"
    settings_type = ClassifierSettings

    @classmethod
    def untrained(
        cls,
        settings: ClassifierSettings,
        dialogues: Sequence[Dialogue],
        *,
        unlabelled: Iterable[str] = (),
        vectors: str | None = None,
    ) -> Self:
        """A new classifier with the tokens and emotions of these training dialogues.

        Its token vectors come from the file or model that `vectors` names, or else from how tokens
        occur together in the dialogues and the `unlabelled` texts.
        """
        from runtime.embeddings.cooccurrence import cooccurrence_vectors  # slow to import

        utterances = [turn for turns in dialogues for turn in turns]
        emotions = in_order(utterance.emotion for utterance in utterances)
        if len(utterances) == len(dialogues):  # a context model would never be trained
            settings = replace(settings, context="none")
        if settings.pretrained:
            return cls._around_transformer(settings, emotions)
        texts = [normalise(utterance.text) for utterance in utterances]
        tokenizer, vocabulary = learn_tokens(settings, texts)
        if vectors:
            first = pretrained_vectors(vectors, vocabulary.spellings)
            if first.shape[1] > settings.embedding_size:
                first = reduce_dimensions(first, settings.embedding_size)
            settings = replace(settings, embedding_size=first.shape[1])
        model = cls(settings, emotions, tokenizer, {"text": vocabulary})
        if not vectors:
            ids = model.encode([text] for text in (*texts, *unlabelled)).utterances
            first = cooccurrence_vectors(ids, tokens=len(vocabulary), size=settings.embedding_size)
        nn.init.zeros_(model.network.embedding.weight)
        initialise_embedding(model.network.embedding, first, std=_EMBEDDING_STD)
        return model

    @classmethod
    def _around_transformer(cls, settings: ClassifierSettings, emotions: list[str]) -> Self:
        tokenizer, vocabulary, vectors, weights = load_pretrained(settings.encoder)
        longest = tokenizer.architecture["max_position_embeddings"] - 3  # END, and RoBERTa's offset
        check_range(settings, "max_length", least=1, below=longest + 1)
        settings = replace(settings, embedding_size=vectors.shape[1])
        model = cls(settings, emotions, tokenizer, {"text": vocabulary})
        model.network.embedding.weight.data = vectors
        model.network.get_submodule("encoder.transformer").load_state_dict(weights)
        return model

    @classmethod
    def _load_tokenizer(cls, settings: ClassifierSettings, folder: Path) -> Tokenizer:
        if settings.pretrained:
            return PretrainedTokenizer.load(folder)
        return super()._load_tokenizer(settings, folder)

    def _build(self) -> Network:
        tokens, emotions = len(self.vocabularies["text"]), len(self.emotions)
        if self.settings.encoder == "ket":
            return KET(self.settings, tokens=tokens, emotions=emotions)
        encoder = None
        if isinstance(self.tokenizer, PretrainedTokenizer):
            encoder = PretrainedEncoder(self.settings, self.tokenizer.architecture)
        return DialogueNetwork(self.settings, tokens=tokens, emotions=emotions, encoder=encoder)

    def classify(self, texts: Iterable[str]) -> list[Verdict]:
        """A verdict on each text, taken alone."""
        if isinstance(texts, str):
            raise TypeError("classify takes a list of texts; write classify([text])")
        return self.classify_dialogues([[text] for text in texts])

    def classify_dialogues(self, dialogues: Sequence[Sequence[str]]) -> list[Verdict]:
        """A verdict on every turn, in order, each in the light of its dialogue."""
        texts = [text for turns in dialogues for text in turns]
        if not texts:
            return []
        return self._verdicts(texts, self.probabilities(self.encode(dialogues)))

    def stream(self) -> Callable[[str], Verdict]:
        """A function that takes one dialogue a turn at a time, and gives each turn's verdict."""
        network, device = self.network, device_of(self.network)
        step = network.stream()

        @torch.no_grad()
        def classify_turn(text: str) -> Verdict:
            tokens = self.encode([[text]]).utterances.padded().to(device)
            return self._verdicts([text], network.logits(step(tokens)).softmax(1))[0]

        return classify_turn

    def _verdicts(self, texts: Sequence[str], probabilities: Tensor) -> list[Verdict]:
        rows = zip(texts, probabilities.argmax(1).tolist(), probabilities.tolist(), strict=True)
        return [
            Verdict(text, self.emotions[top], dict(zip(self.emotions, row, strict=True)))
            for text, top, row in rows
        ]

    def label(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The pairs with an emotion for each post and reply that had none."""
        texts = dict.fromkeys(
            [pair.post for pair in pairs if not pair.post_emotion]
            + [pair.reply for pair in pairs if not pair.emotion]
        )
        found = {verdict.text: verdict.emotion for verdict in self.classify(texts)}
        return [
            replace(
                pair,
                emotion=pair.emotion or found[pair.reply],
                post_emotion=pair.post_emotion or found[pair.post],
            )
            for pair in pairs
        ]

    def encode(self, dialogues: Iterable[Sequence[str]]) -> EncodedDialogues:
        read = normalise_chinese if self.settings.verbatim else normalise

        def ids(text: str) -> list[int]:
            tokens = [token for token in self.tokenizer.split(read(text)) if token != " "]
            return self.vocabularies["text"].encode(tokens[: self.settings.max_length])

        return EncodedDialogues([list(map(ids, turns)) for turns in dialogues if turns])

    @torch.no_grad()
    def probabilities(self, dialogues: EncodedDialogues) -> Tensor:
        """[utterances, emotions]"""
        return self._compute(self.network, dialogues, len(self.emotions)).softmax(1)

    @torch.no_grad()
    def features(self, dialogues: EncodedDialogues) -> Tensor:
        """[utterances, hidden size]: what the verdicts are drawn from."""
        return self._compute(self.network.read, dialogues, self.settings.hidden_size)

    def _compute(
        self, function: Callable[[Tensor, Tensor], Tensor], dialogues: EncodedDialogues, width: int
    ) -> Tensor:
        device = device_of(self.network)
        results = torch.empty(len(dialogues.utterances), width)
        # Only a transformer is slow enough to be worth bfloat16's rounding.
        with autocast(device, "auto" if self.settings.pretrained else "float32"):
            for batch in sorted_batches(dialogues.widths, _BATCH):
                rows, tokens, turns = dialogues.batch(batch, device)
                results[rows] = function(tokens, turns).float().cpu()
        return results
