"""Finding street addresses in the scripts of Asia, in text that scripts.py has spaced."""

import re
from collections.abc import Iterator

from .deferred import deferred
from .traced import Span, Traced

_HAN = "[一-鿿々ケヶノ]"
_THAI = "[ก-๎]"
# A quick test before the long pattern: "2 丁目", "로 152".
_HINT = re.compile(r"[0-9] (?:丁目|番|[号號弄巷]|หมู่|ม\.|ซอย|ซ\.|ถนน|ถ\.)|[市区町村].{1,16}[0-9]-[0-9]|[로길] [0-9]|〒")
_ADDRESS = re.compile(  # "東京都渋谷区神南 1-2-3", "北京市朝阳区建国路 88 号", "강남구 테헤란로 152", "99 ถนนสุขุมวิท"
    rf"""  〒 [ ]? [0-9]{{3}}-?[0-9]{{4}}                       # 〒150-0002
         | (?: 東京都 | 北海道 | (?:京都|大阪)府 | {_HAN}{{2,3}}県 )? {_HAN}{{1,4}}[市区町村]
           (?:{_HAN}|[がの]){{1,12}}+ [ ]
           [0-9]{{1,4}}+ (?: [ ]丁目[ ][0-9]{{1,3}}+ (?:-[0-9]{{1,4}}+){{0,2}} (?:[ ]番地?(?:[ ][0-9]{{1,3}}[ ]号)?)?
                           | [ ]番地 | (?:-[0-9]{{1,4}}+){{2,3}} (?<![0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}) )
         | (?:{_HAN}{{2}}省)? {_HAN}{{2}}[市区區县縣] {_HAN}{{1,14}}? (?:[路街巷]|大道|胡同) (?:[一二三四五六七]段)?
           (?: [ ][0-9]{{1,4}}[ ][段巷弄] ){{0,3}} [ ][0-9]{{1,4}}[ ][号號] (?![线線])
         | (?<![가-힣]) (?: [가-힣]{{1,8}}[시도구군읍면][ ] ){{1,4}}
           [가-힣]{{1,8}} (?:[ ][0-9]{{1,3}}[ ])? (?<!으)[로길]
           (?: [ ][0-9]{{1,3}}[ ]번?길 )? [ ][0-9]{{1,4}}+ (?:-[0-9]{{1,3}})?
           (?! [,.:%][0-9] | [ ]?[%년월일시분개명원만배] )
         | (?<![0-9/.,]) [0-9]{{1,4}}(?:/[0-9]{{1,4}})? [ ]
           (?: (?:หมู่|ม\.)[ ][0-9]{{1,2}} (?=[ ](?:ตำบล|ต\.|ซอย|ซ\.|ถนน|ถ\.))
             | (?:ซอย|ซ\.|ถนน|ถ\.) [ ]? {_THAI}{{3,30}}+ (?:[ ][0-9]{{1,3}}+)? )
    """,
    re.VERBOSE,
)
_SEMITIC_WORD = "[א-תء-ي]{2,15}"
_SEMITIC_STREETS = ("شارع", "طريق", "نهج", "خیابان", "רחוב", "שדרות")
_SEMITIC = deferred(  # "15 شارع التحرير", "רחוב הרצל 12"
    rf"""  (?<![0-9]) [0-9]{{1,4}} ,?[ ] (?:{"|".join(_SEMITIC_STREETS)}) [ ]{_SEMITIC_WORD}
         | (?:{"|".join(_SEMITIC_STREETS)}) (?:[ ]{_SEMITIC_WORD}){{1,3}} ,?[ ] [0-9]{{1,4}} (?![0-9%]|[.,:][0-9])"""
)
_LETTER = "[א-תء-يپ-یऀ-ॣঀ-ൣ]"  # Hebrew, Arabic and the scripts of India
_WORDS = rf"{_LETTER}{{1,20}}+ (?:[ ]{_LETTER}{{1,20}}+){{0,3}}"
_POSTCODE_HINT = deferred(rf"{_LETTER} [ ,-]{{1,3}} [0-9]{{5}}")
_WITH_A_POSTCODE = deferred(  # a street and its number, a town, and a postcode
    rf"""(?: (?<![0-9/.,]) [0-9]{{1,5}}+ (?:/[0-9]{{1,4}})? ,?[ ] {_WORDS} | (?<!{_LETTER}) {_WORDS} [ ][0-9]{{1,4}}+ )
         (?: (?:[ ]?,[ ]|[ ]?\n) {_WORDS} ){{1,3}} [ ,-]{{1,3}} [0-9]{{5,7}}+ (?<!000) (?![.,][0-9]|[ ]{_LETTER})"""
)


def find_asian_addresses(view: Traced) -> Iterator[Span]:
    if view.text.isascii():
        return
    if _HINT.search(view.text):
        yield from (match.span() for match in _ADDRESS.finditer(view.text))
    if view.letters.isascii():
        return
    if view.mentions(_SEMITIC_STREETS):
        yield from (match.span() for match in _SEMITIC().finditer(view.text))
    if _POSTCODE_HINT().search(view.text):
        yield from (match.span() for match in _WITH_A_POSTCODE().finditer(view.text))
