"""The network that a generator's settings describe."""

from collections.abc import Mapping, Sized

from corpora.text.vocabulary import Vocabulary
from gen.models.babbling import Babbling
from gen.models.unilm import UniLM
from gen.settings import GeneratorSettings
from runtime.bert import load_bert

Network = Babbling | UniLM


def build_network(
    settings: GeneratorSettings, vocabularies: Mapping[str, Vocabulary], emotions: Sized
) -> Network:
    replies = vocabularies["reply"]
    if settings.pretrained:
        return UniLM(settings, load_bert(settings.pretrained), replies, len(emotions))
    posts = replies if settings.shared_table else vocabularies["post"]
    return Babbling(
        settings, post_tokens=len(posts), reply_tokens=len(replies), emotions=len(emotions)
    )
