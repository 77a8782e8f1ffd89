"""Finding dates, as people write them in a message."""

import re

from ..screening.traced import Span
from .words import FIGURE_START, spaced

MONTH_NAME = (
    r"(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|januar|februar|märz|mai|juni|juli|oktober|dezember|januari|februari|maart|mei|augustus"
    r"|janvier|février|mars|avril|juin|juillet|août|septembre|octobre|novembre|décembre"
    r"|enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre"
    r"|gennaio|febbraio|aprile|maggio|giugno|luglio|settembre|ottobre|dicembre"
    r"|janeiro|fevereiro|março|maio|junho|julho|setembro|outubro|novembro|dezembro)"
)
MAY = r"may(?! (?:be|not|have|also|need|still|take|work|fail)\b)"
MONTH = rf"(?:{MONTH_NAME}|{MAY}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?"
DAYS = rf"{DAY}(?: ?[-–] ?{DAY})?"
YEAR = r"(?:19|20)\d\d"
PERIOD = r"(?:week|month|quarter|year)"

DAY_FIRST = rf"{DAYS}\.? (?:of |de )?{MONTH}(?:(?:,| de)? {YEAR})?"
IN_FIGURES = rf"{YEAR}[-/][01]\d[-/][0-3]\d|[0-3]?\d/[0-3]?\d/(?:{YEAR}|\d\d)|[0-3]?\d[.-][01]?\d[.-]{YEAR}"
# "2027-02-15", "15/02/27", "3rd of march"
FIGURE_FIRST = re.compile(rf"(?<![\w/-])(?<![^.]\.)(?:{IN_FIGURES}|{DAY_FIRST})(?![\d/]|\.\d)")
WORD_FIRST = re.compile(  # "next friday", "march 3, 2027", "q2", "end of the month"
    rf"(?:(?:(?:next|this|last) )?{WEEKDAY}(?:,? (?:{DAY_FIRST}|{MONTH}\.? {DAYS}(?:,? {YEAR})?))?"
    rf"|{MONTH}\.? (?:{YEAR}|{DAYS}(?:,? {YEAR})?)(?![.,:]\d)"
    rf"|(?:early |late |mid[ -]|end of |start of |next ){MONTH}(?: {YEAR})?"
    rf"|(?:(?<=\bin )|(?<=\bby )|(?<=\bfrom )|(?<=\buntil ))(?:{MONTH_NAME}|{MAY})"
    rf"|q[1-4](?:[ /]{YEAR})?|h[12] {YEAR}"
    rf"|(?:next|this) {PERIOD}|end of (?:the |next |this )?{PERIOD}|(?:day after )?tomorrow)\b"
)
# Trying WORD_FIRST at every word would cost more than the rest of the extract.
FIRST_LETTERS = re.compile(
    r" (?=jan|feb|ma[rya]|mär|apr|ju[nl]|aug|sep|o[ck]t|nov|de[cz]|monday|tues|wednes|thurs|friday|satur|sunday"
    r"|next |this [wmqytfs]|last |early |late |mid|end of|start of|q\d|h\d|day after|tomorrow)"
)
THAI_MONTH = r"(?:มกราคม|กุมภาพันธ์|มีนาคม|เมษายน|พฤษภาคม|มิถุนายน|กรกฎาคม|สิงหาคม|กันยายน|ตุลาคม|พฤศจิกายน|ธันวาคม)"
ASIAN_DATE = re.compile(  # "2027 年 2 月 15 日", "金曜日", "내일"
    rf"(?<!\d)(?:(?:{YEAR} [年년] )?[01]?\d [月월] {DAY} [日号號일]|{YEAR} [年년] [01]?\d [月월]"
    rf"|{DAY} {THAI_MONTH}(?: 2[05]\d\d)?)"
    r"|[本这這下]?(?<![一二两兩三四五六每])(?:[周週]|星期|[礼禮]拜)[一二三四五六日天](?![次个個])|明天|[后後]天"
    r"|(?:[今来]週の?)?[月火水木金土日]曜日?|明後?日|[월화수목금토일]요일|내일"
    r"|วัน(?:จันทร์|อังคาร|พุธ|พฤหัส(?:บดี)?|ศุกร์|เสาร์|อาทิตย์)|พรุ่งนี้"
)


def date_spans(lowered: str) -> list[Span]:
    matches = [
        *(FIGURE_FIRST.match(lowered, figure.start()) for figure in FIGURE_START.finditer(lowered)),
        *(WORD_FIRST.match(lowered, word.start()) for word in FIRST_LETTERS.finditer(spaced(lowered))),
        *(() if lowered.isascii() else ASIAN_DATE.finditer(lowered)),
    ]
    return [match.span() for match in matches if match]
