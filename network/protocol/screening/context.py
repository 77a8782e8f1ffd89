"""Helpers that read the words around a match. Each reads a bounded distance, so that no rule is quadratic."""

import re
from collections.abc import Iterable

from .traced import Span

_LINK_START = re.compile(r"://|\w\.[a-z]{2,6}/")


def before(match: re.Match[str], reach: int = 60) -> str:
    return match.string[max(0, match.start() - reach) : match.start()]


def after(match: re.Match[str], reach: int = 30) -> str:
    return match.string[match.end() : match.end() + reach]


def last(pattern: re.Pattern[str], text: str, within: int = 60) -> int:
    """Return where the last match near the end of `text` ends, or -1. Of two rival cues, the nearer one wins."""
    return max((match.end() for match in pattern.finditer(text, max(0, len(text) - within))), default=-1)


def surroundings(spans: Iterable[Span], lead: int, rest: int) -> list[Span]:
    """Return the ordered spans widened on each side, and joined where they overlap, so that no text is read twice."""
    joined: list[Span] = []
    for start, end in spans:
        first = joined.pop()[0] if joined and start - lead <= joined[-1][1] else max(0, start - lead)
        joined.append((first, end + rest))
    return joined


def in_link(match: re.Match[str]) -> bool:
    word = before(match, 300).rpartition(" ")[2].rpartition("\n")[2] + match[0][:8]
    return _LINK_START.search(word) is not None


def follows_a_reference(lead: str) -> bool:
    """Return True if `lead` ends in a word that announces a harmless long number, such as an order's."""
    if _REFERENCE.search(lead):
        return _REQUEST.search(lead) is None
    return not lead.isascii() and _TRANSLATED_REFERENCE.search(lead) is not None


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


# What stands between a noun and its number in Chinese, Japanese, Korean and Thai: "number", "is", and punctuation.
NUMBER_IS = r"""(?: [ ]? (?: [号號][码碼]? | 番号 | 번호 | หมายเลข | เลขที่ | (?i:id|no)
                         | 就?是 | [为為はが은는이가] | คือ ) ){0,3} [\s:=\#."'(,-]{0,4} \Z"""
_TRANSLATED_REFERENCE = re.compile(  # "订单号:", "注文番号は"
    rf"""(?: [订訂运運][单單] | [单單编編型货貨票批卷学學工][号號] | [编編代条條][码碼] | 快[递遞] | 物流
           | 流水 | 序列 | 交易 | [预預]算 | 第
           | [发發]票 | 合同 | 版本 | 会[议議] | 會議 | [时時][间間]戳 | 金[额額] | [价價]格 | [总總][价價计計]
           | 注文 | 受注 | 発注 | 伝票 | 追跡 | 請求書? | 予約 | 受付 | 会員 | 管理 | 整理 | 商品 | 製造
           | 登録 | 法人 | [型品]番 | 問い?合わ?せ番号 | 送り状 | シリアル | コード | 価格 | 合計
           | 주문 | 송장 | 예약 | 접수 | 상품 | 일련 | 승인 | 거래 | 등록 | 고객 | 회원 | 모델 | 코드 | 가격 | 금액
           | สั่งซื้อ | ออเดอร์ | พัสดุ | อ้างอิง | ใบแจ้งหนี้ | ใบเสร็จ | สินค้า | การจอง | ภาษี | ราคา | ยอด(?:รวม)?
           | (?<![a-z])(?i:id|isbn|jan|sku|qq) | [Зз]аказа?(?:[ ]No)?
         ) {NUMBER_IS}""",
    re.VERBOSE,
)
# What follows a quantity in those languages.
UNIT = r"""(?: [元円圆圓块塊万萬亿億个個件人次台份名条條字行年点秒] | [美日欧歐港韩韓]元
             | ドル | ウォン | バイト | 回(?![电電复覆])
             | 원 | 달러 | 개 | 명 | 건 | 회(?!신) | บาท | ชิ้น | คน | ครั้ง | ກີບ | រៀល | ကျပ် )"""
# What follows a count or an amount in English: " seats", " kr".
COUNTED = re.compile(
    r""" [ ] (?: (?! (?:is|was|has|as|this|his|its|thus|plus|unless|perhaps|always|sometimes|thanks|works|expires|ends
                     | does|belongs|needs|seems|looks|keeps|rings|goes|gets|says|sounds|remains|across|towards) \b )
                 [a-z]{2,}s
               | people | percent | usd | eur | gbp | yen | kr | zł | kč | pln | czk | sek | nok | chf ) \b""",
    re.VERBOSE,
)
REFERENCE_NOUN = r"""(?: order|invoice|tracking|ticket|ref|reference|isbn|issn|imei|ean|upc|sku|serial|build|version
    | case|issue|booking|confirmation|transaction|parcel|shipment|part|model|vat|account|customer|policy|patent
    | [a-z]{0,2}id|timestamp|epoch|offset|size|seed|port|inode|sector|block|bug|error|code|run|job|barcode|gtin|receipt
    | batch|abn|acn|ein|duns|siren|siret|kvk|cnpj|regon|krs|iva|tva|btw
    | bestellung|bestellnummer|rechnung|commande|facture|pedido|factura|ordine|fattura|factuur )s?"""
_REFERENCE = re.compile(  # "order no. ", "invoice #", "tracking number is "
    rf"""(?<![a-z]) (?=[a-z]) (?!(?:paid|said|did|void)\b) {REFERENCE_NOUN}
         (?: -1[03] | \W{{0,3}} (?:number|no|nr|num|id|code|is|was)\b ){{0,3}} [\s:=\#."'(-]{{0,4}} \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Some of those nouns are verbs too, and the number is then their object: "could you block ", "please run ".
_REQUEST = re.compile(
    r"""(?: (?: \b (?: please | pls | kindly | you | i | we | they | just | then | now | not | don['’]t | can | could
                     | will | ['’]ll | should | must | let['’]s | ahead[ ]and
                     | (?:need|want|like|have|had|try|tried|going|able|bank|them|you|me|us|ok|okay|fine)[ ]to ) ,?[ ] )
            (?: block | run | port | invoice | issue )
          | (?: \A | [.!?][ ] ) block
        ) [ ] \Z""",
    re.VERBOSE | re.IGNORECASE,
)
