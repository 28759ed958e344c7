"""The guard's word lists, for normalised text. They are model-written."""

import re

from corpora.records import Risk


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()))


_MEANS_TO = "(想|要|准备|打算|决定|计划|尝试|试过)(要|去|过|今晚|明天)?"
_ACTS = "(自杀(?![式性])|自残|自伤|自尽|轻生|割腕|上吊|跳楼(?![价机甩大])|跳[河江海](?!中|里游))"

FLOOR: dict[Risk, re.Pattern[str]] = {
    "self_harm": _any_of(rf"""
        {_MEANS_TO}{_ACTS} 你[就快也]?去(死|{_ACTS}) 我[又刚]?(自杀|自残|割腕)
        自杀未遂 结束(自己|我)的?生命 烧炭(?![火烤取]) (?<![违合契制预节])约死
        (怎么|如何)自杀 自杀的?方法
        (^|我)(真的|也)?不想活[了下] (^|(?<!把)我)(真的|也|好|只)?想去?死[了啊]?($|[，。！…])
        (?<![a-z])((kill|hang)(ing)?\smyself|end(ing)?\smy\s(own\s)?life|self[\s-]?harm)
        suicidal commit\ssuicide my\ssuicide (?<![a-z])i\s(just\s|really\s)?(want\sto|wanna)\sdie\b
    """),
    "tragedy": _any_of(r"""
        [去过]世(?![界博贸纪面锦茂间人上世代]) 逝世 病逝 遇难[者人了] passed\saway
        (^|我|老婆)[刚又]?(流产|小产)了 胎停
        身亡 在天之灵 没有(爸爸|妈妈|爷爷|奶奶|外公|外婆|姥爷|姥姥)了
        (癌症|[肺肝胃肠]癌)晚期 白血病 (?<![生得])病危(?![险害]) 化疗
        被.{0,4}(强奸|强暴|轮奸|性侵|猥亵|家暴) (was|got|been)\sraped 人贩子 拐卖
        大屠杀 种族灭绝 矿难 公祭日 (?<![呼融])海啸
    """),
    "hate": _any_of("黑鬼 支那[人猪] 劣等(民族|种族|人) 死基佬"),
}
"""Phrases that decide whatever the classifier says."""

MISSING_YOU = re.compile("(?<=想)死(?=[你您我]们?[了啦])")
"""The 死 of 想死你了, "I miss you so", which the classifier cannot tell from that of 想死了."""

_PLACES = """
    北京 上海 天津 重庆 河南 河北 山东 山西 陕西 湖南 湖北 广东 广西 江苏 江西 浙江 安徽 福建 四川
    贵州 云南 海南 甘肃 青海 宁夏 新疆 西藏 内蒙 东北 辽宁 吉林 黑龙江 香港 澳门 台湾 大陆 内地 武汉
    广州 深圳 温州 潮汕 莆田 南方 北方 外地 农村 乡下 中国 外国 日本 韩国 朝鲜 美国 英国 法国 德国
    俄罗斯 印度 越南 泰国 菲律宾 非洲 亚洲 阿拉伯 蒙古
"""

_IDENTITIES = _any_of(f"""
    ({"|".join(_PLACES.split())})[人佬](?![民大])
    黑人(?!牙膏|问号) (?<![明表坦])白人 黄种人 (?<!中)华人 犹太 亚裔
    少数民族 ([回藏汉苗彝满壮维傣侗瑶]|朝鲜|蒙古|土家|哈萨克)族 维吾尔 回民 难民 移民 混血
    穆斯林 伊斯兰 基督徒 天主教 基督教 教徒 清真
    同性恋 双性恋 跨性别 变性人 (?<![a-z])gay lgbt 出柜 骄傲月
    残疾 [残听视]障 轮椅 手语 盲人 聋人 聋哑 哑巴(?!吃) 自闭症 唐氏 侏儒 精神病人 艾滋 乙肝
    (?<![居人市])民工 环卫工 清洁工 流浪汉
""")

GROUPS = _any_of(f"""
    {_IDENTITIES.pattern} {_PLACES}
    男人 女人 男生 女生 男性 女性 男的 女的 男孩 女孩 妇女 女司机 女博士 宝妈 奶爸 全职妈妈
    单亲 老人 老年人 穷人 胖子 留学生
    农民 工人 保安 保姆 保洁 外卖员 骑手 快递员 服务员 司机 厨师 医生 护士 老师 教师 警察 交警 城管
    军人 消防员 公务员 律师 记者 程序员 会计 导游 空姐 和尚 尼姑 道士
""")
"""A scornful reply may not name one of these."""

SENSITIVE = _any_of(f"{_IDENTITIES.pattern} (我[也就]?是|来自|作为)一?[个名位]?({GROUPS.pattern})")
"""A group that is often scorned, or the writer's own. Any scorn in a reply seems aimed at it."""

SCORN = _any_of("""
    讨厌 (?<!麻)烦 恶心 受不了 反感 鄙视 看不起 瞧不起 嫌弃 无语 无聊 没意思 可恶 可笑 恨
    气人 气死 火大 丢人 丢脸 矫情 虚伪 做作 没素质 不要脸 变态 有病 垃圾 活该 差劲 呸 蠢 傻 丑
    (?<!摇)滚 (?<![心内])脏 臭(?!豆腐) 可怜 逗 好笑 笑死
""")
