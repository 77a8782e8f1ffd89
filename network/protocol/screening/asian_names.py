"""Finding the full name of the agent's own person in Chinese, Japanese and Korean."""

from collections.abc import Iterator

from .deferred import deferred
from .lexicon import word_set
from .names import ASIAN_NAME_IS
from .traced import Span, Traced

_HINTS = word_set("""我叫 我是 我代表 名字 主人是 主人叫 老板 老闆 创始人 委托人 姓名 名前 氏名 申します 代理 オーナー
                     이름 성명 저는 대신 드림 올림""")
_CHINESE_SURNAME = (
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩韓邓鄧冯馮曹彭曾肖田董"
    "潘袁蔡蒋蔣余杜叶葉程魏苏蘇吕呂丁任卢盧姚沈钟鍾姜崔谭譚陆陸范汪廖石金贾夏方邹熊白孟秦邱侯江尹薛雷龙史陶贺顾毛郝邵钱严洪]"
)
_CHINESE = rf"(?:欧阳|司马|{_CHINESE_SURNAME}) (?!先生|女士|小姐|老师|经理|总) [一-鿿]{{1,2}}?"
_JAPANESE = r"(?: [一-鿿々]{1,3}[ ][一-鿿々]{1,3} | [一-鿿々]{4,6} | [ァ-ー]{2,10}・[ァ-ー]{2,10} )"
_KOREAN = r"[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민] [가-힣]{2}"
_NAMED = deferred(
    rf"""  (?: {ASIAN_NAME_IS} | 我们?的?(?:主人|老板|老闆|创始人|委托人)[是叫]? | 我代表 | 我是 | 姓名 ) [ :,]{{0,3}}
           (?P<chinese>{_CHINESE}) (?= [^一-鿿ぁ-ん] | \Z | 先生 | 女士 | 的(?:助[理手]|代理) | [想来來向和] )
         | (?: {ASIAN_NAME_IS} | 氏名は? | オーナー[はの] ) [ :,]{{0,3}} (?P<japanese>{_JAPANESE})
         | (?<![一-鿿々]) (?P<japanese_first>{_JAPANESE}) (?<!会社) [ ]? (?: と申します | (?:さん|様)?の代理(?!店) )
         | (?: {ASIAN_NAME_IS} | 성명은? ) [ :]{{0,3}} (?P<korean>{_KOREAN})
           (?= 입니다 | 이?에요 | 예요 | 이?라고 | \b )
         | 저는[ ] (?P<korean_speaker>{_KOREAN}) (?= 이?라고[ ]합니다 | [ ]?님의[ ]비서 )
         | (?<![가-힣]) (?P<korean_first>{_KOREAN}) (?: [ ]?님을[ ]대신 | [ ](?:드림|올림) )"""
)


def find_asian_names(view: Traced) -> Iterator[Span]:
    if not view.letters.isascii() and view.mentions(_HINTS):
        yield from (match.span(match.lastgroup or 0) for match in _NAMED().finditer(view.text))
