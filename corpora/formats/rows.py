"""What every file format is reduced to: numbered rows of named cells."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

Line = tuple[int, list[str]]
"""A table's row before its columns have names: its number and its cells."""

FENCE = re.compile(r"```\w*\s*$")
"""What a chat assistant puts around a file."""

_SPELLINGS = {
    "post": "posts question query source "
    "原文 微博 帖子 问题 微博内容 帖子内容 提问 留言 用户留言 貼文",
    "reply": "replies response res answer target 回复 回答 评论 回复内容 答复 答案 客服回复 回覆",
    "emotion": "emotions label labels emo reply_emotion reply_label "
    "情感 情绪 标签 回复情感 情感标签 情绪标签",
    "post_emotion": "post_label 原文情感",
    "text": "texts sentence utterance content 文本 句子 内容",
    "dialogue": "dialogue_id 对话",
    "guard": "",
    "split": "",
    "probabilities": "",
    "fits": "",
    "shows": "",
    "specific": "",
    "id": "line 序号 编号",
}
_COLUMNS = {
    spelling: column
    for column, spellings in _SPELLINGS.items()
    for spelling in (column, *spellings.split())
}


class Row(NamedTuple):
    """`line` counts lines or, within one JSON array, its items."""

    line: int
    cells: Mapping[str, object]


@lru_cache(1000)
def column_named(heading: str) -> str | None:
    """Our name for a column that a file heads with `heading`, if it is one that we know."""
    heading = re.sub(r"(?<=[^\x00-\x7f])（[^（）]*）\s*$", "", heading)  # as in 原文（必填）
    return _COLUMNS.get(heading.strip().strip('"').lower().replace(" ", "_").replace("-", "_"))
