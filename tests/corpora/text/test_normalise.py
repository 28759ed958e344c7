import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.normalise import normalise

CHAT = "我很開心著妳哈[泪]，。！？!?,.:…~()@/ 　\n\u200babAB138-"


@pytest.mark.parametrize(
    ("spellings", "normal"),
    [
        (["我很开心", "我 很 开心", "我 很 开 心", "我很開心", "我　很\n开心\u200b"], "我很开心"),
        (["好累[泪]", "好 累 [ 泪 ]", "好累［淚］"], "好累[泪]"),
        (["iOS7,真好!", "iOS7 ， 真 好 ！", "i O S 7 ， 真 好 ！"], "ios7，真好！"),
        (["唉...", "唉 …", "唉 . . ."], "唉…"),
        (["妳看著我", "你看着我"], "你看着我"),
        (["著名的 New York 在 10:30"], "著名的new york在10:30"),
    ],
)
def test_spellings_of_one_text_agree_on_the_typed_form(spellings, normal):
    assert {normalise(text) for text in spellings} == {normal}


@pytest.mark.parametrize(
    "private",
    [
        "@小明 ",
        "＠小明_2：",
        "回复@小明:",
        "//@Bob: ",
        "/ / @ 陈 小 明 : ",
        "@ 小 明   ",
        "http://t.cn/A6x?a=1",
        "h t t p : / / t . c n / a b",
        "www.example.org",
        "chang.weibo.com",
        "alink",
        "ming.li@example.com",
        "13912345678",
        "+86 139-1234-5678",
        "１３９１２３４５６７８",
        "1 3 9 1 2 3 4 5 6 7 8",
        "(010)62345678",
        "400-820-8820",
        "369770037",
        "138.1234.5678",
        "139 1234 5678",
        "6234 5678",
    ],
)
def test_names_links_and_numbers_are_removed(private):
    assert normalise(f"你好{private}再见") == "你好再见"


@pytest.mark.parametrize(
    "text",
    [
        "2017-01-01见",
        "花了12000元",
        "笑死23333333",
        "好的@@",
        "@_@好晕啊我今天",
        "这套房子卖3500000元",
        "卖了¥1234567",
        "2023 2024都过去了",
        "20240101上线",
        "约是3.1415926",
    ],
)
def test_ordinary_numbers_and_marks_stay(text):
    assert normalise(text) == text


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("@小明今天我失恋了好难过", "小明今天我失恋了好难过"),
        ("今天@北京天安门玩得很开心", "今天北京天安门玩得很开心"),
        ("@tom_99明天我就走了", "明天我就走了"),
        ("@ 小 明 今 天 我 失 恋 了", "小明今天我失恋了"),
        ("@我们都爱笑 早", "早"),
        ("什么服务？@虹桥机场二号航站楼", "什么服务？"),
    ],
)
def test_a_message_that_runs_on_from_a_name_survives(text, normal):
    assert normalise(text) == normal


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("Hi, I am 5 years old. It's a cat!", "hi, i am 5 years old. it's a cat!"),
        ("Well , it ’ s late ( again ) .", "well, it’s late (again)."),
        ("See http://t.cn/a1 and call 415-555-0123 now", "see and call now"),
        ("他说 I am a cat 呢", "他说i am a cat呢"),
        ("http : / / t . cn / abc", ""),
    ],
)
def test_english_keeps_its_spaces(text, normal):
    assert normalise(text) == normal


@given(st.text(CHAT) | st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(st.text("我很開心著名哈[泪]，。！?…138"))
def test_spacing_by_character_changes_nothing(text):
    assert normalise(" ".join(text)) == normalise(text)
