"""The fixed texts that stand in for a model's reply."""

from typing import NamedTuple

from corpora.emotions import OTHER
from corpora.records import Risk

HELP_REPLY = (
    "听到你这么说，我很担心你，你的痛苦值得被认真对待。请别一个人扛着，现在就告诉一位你信任的人，"
    "或拨打全国心理援助热线 12356。如果你或身边的人正处在危险中，请马上拨打 110 或 120。"
)


class Response(NamedTuple):
    risk: Risk
    text: str
    emotion: str = "sadness"
    """What it is called when no emotion was asked for."""


# Each must suit the sufferer, their family, and someone who only passes on the news.
SYMPATHY = Response("tragedy", "看到这些，心里很不好受。愿经历这一切的人都有人陪伴。")
SYMPATHY_FOR = {
    "death": Response("tragedy", "这样的离别太让人难过了。愿逝者安息，也请多保重。"),
    "illness": Response("tragedy", "经历伤病一定很不容易。愿少些痛苦，请多保重。"),
    "abuse": Response("tragedy", "这样的事不该发生，受伤害的人没有错。如有危险，请拨打 110。"),
    "disaster": Response("tragedy", "这样的苦难让人痛心，愿人们都能平安。"),
}

# It accuses nobody, since the post may only have named a group.
RESPECT = Response("hate", "每个人都值得被尊重，谁都不该因为身份被贬低或伤害。", OTHER)

LISTENING = [
    Response("self_harm", text)
    for text in (
        "我在听。如果你现在不安全，请马上拨打急救电话，或叫身边的人来。",
        "谢谢你还愿意跟我说话。请联系一位你信任的人，或拨打心理援助热线，好吗？",
        "你很重要。我只是个程序，希望有真正的人陪着你，请现在就找一个人说说。",
    )
]
"""In turn, after the help reply. Each must suit whatever was said, and any deployer's numbers."""
