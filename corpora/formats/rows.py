"""What every file format is reduced to: numbered rows of named cells, and the names for them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from corpora.records import SPLITS

Line = tuple[int, list[str]]
"""A table's row before its columns have names: its number and its cells."""

FENCE = re.compile(r"```\w*\s*$")
"""What a chat assistant puts around a file."""

OWN, USUAL, POSSIBLE, GUESSED = range(4)
"""How surely a heading names a column. With the last two, it must also suit the cells."""

_USUAL = {
    "post": "posts question query source "
    "原文 微博 帖子 问题 微博内容 帖子内容 提问 留言 用户留言 貼文",
    "reply": "replies response res answer target 回复 回答 评论 回复内容 答复 答案 客服回复 回覆",
    "emotion": "emotions label labels emo reply_emotion reply_label "
    "情感 情绪 标签 回复情感 情感标签 情绪标签",
    "post_emotion": "post_label 原文情感",
    "text": "texts sentence utterance content 文本 句子 内容",
    "dialogue": "dialogue_id 对话",
    "speaker": "role",
    "id": "line 序号 编号",
    **dict.fromkeys(("guard", "split", "probabilities", "fits", "shows", "specific"), ""),
}
_POSSIBLE = {
    "post": "prompt instruction input context src q ask human user 问 问句 用户问题 微博正文 問題",
    "reply": "output answers completion tgt trg a assistant bot 答 答句 评论内容",
    "emotion": "sentiment category class context "
    "回复情绪 回复标签 情感类别 情绪类别 情感倾向 类别 情緒 標籤",
    "post_emotion": "原文情绪 原文标签",
    "text": "review comment tweet message value 正文 评价 评价内容 內容",
    "dialogue": "dialog_id conv_id conversation_id session_id 对话id 会话id",
    "speaker": "from speaker_id speaker_idx 说话人 角色",
}
_ENDINGS = {  # of a short heading, such as 买家问题 or StrContent
    "post": "问题|提问",
    "reply": "答案|回答|回复|话术",
    "emotion": "情感|情绪",
    "text": "内容|正文|文本|content|_text",
}
COLUMNS = tuple(_USUAL)
TEXTS = ("post", "reply", "text")

_SPLIT_NAMES = {name: name for name in SPLITS} | dict.fromkeys(
    ("val", "valid", "validation"), "dev"
)


class Row(NamedTuple):
    """`line` counts lines or, within one JSON array, its items."""

    line: int
    cells: Mapping[str, object]
    within: Literal["turns", "block"] | None = None
    """A list of turns, or a block of lines, which may be a dialogue or only texts."""


@lru_cache(1000)
def meanings(heading: str) -> dict[str, int]:
    """The columns that a heading may name, and how surely."""
    heading = re.sub(r"(?<=[^\x00-\x7f])（[^（）]*）\s*$", "", heading)  # as in 原文（必填）
    heading = heading.strip().strip('"').lower().replace(" ", "_").replace("-", "_")
    if heading in COLUMNS:
        return {heading: OWN}
    listed = {
        column: rank
        for rank, spellings in ((USUAL, _USUAL), (POSSIBLE, _POSSIBLE))
        for column, names in spellings.items()
        if heading in names.split()
    }
    return listed or {
        column: GUESSED
        for column, ends in _ENDINGS.items()
        if re.fullmatch(rf"\w{{1,6}}({ends})", heading)
    }


def column_named(heading: str) -> str | None:
    """Our name for a column, if the heading leaves no doubt."""
    return next((name for name, rank in meanings(heading).items() if rank < POSSIBLE), None)


def split_named(name: object) -> str | None:
    return _SPLIT_NAMES.get(str(name).strip().lower())


def turn_rows(line: int, texts: Iterable[str], split: str | None = None) -> list[Row]:
    """The dialogue that starts at that line."""
    return [Row(line, {"text": text, "dialogue": line, "split": split}, "turns") for text in texts]


def shown(cells: Iterable[object]) -> str:
    """The start of a row, for a message."""
    short = [" ".join(str(cell).split())[:16] for cell in cells]
    return " | ".join(short[:12]) + " | …" * (len(short) > 12)
