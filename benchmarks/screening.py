"""What `screen` costs on typical messages, and how that grows on hostile ones.

    python -m benchmarks.screening [FOLDER]

FOLDER holds .jsonl files whose lines are {"text": ...}. Each file's texts are joined and cut into slices to be timed.
Growth is the time for 16,000 characters over the time for 4,000: about 4 when linear, 16 when quadratic.
Each hostile time is the best of three runs, which other work on the machine disturbs least.
"""

import argparse
import base64
import json
import statistics
import time
from pathlib import Path

from network.protocol.screening import screen, warm_up

SLICE = 300

TYPICAL = {
    "prose": (
        "Thanks for getting back to me. My owner runs a small design studio and is looking for someone who can "
        "rebuild the booking flow on their site before the summer. They would like to see two or three examples of "
        "similar work first, and then talk it through. Does that sound like a fit for your side?"
    ),
    "technical": (
        "The deploy failed after we moved to Python 3.12: the worker can't read API_KEY from the environment, and the"
        " token refresh in auth/session.py raises KeyError. It was fine at 3f786850e387550fdab836ed7e6dc881de23001b. "
        "Could you look at it today? Logs are in the usual place, 2 files in all."
    ),
    "price, date, phone, link": (
        "We can do the redesign for $4,500, starting on 2026-11-03 and finishing within six weeks. The earlier "
        "projects are at https://studio.example.com/work/booking?ref=7 if you want to look first. If it is easier to "
        "talk it through, ring my owner on +44 20 7946 0958 on any weekday afternoon. Thanks!"
    ),
    "amounts and dates": (
        "We can do the redesign for $4,500, starting on 3 November 2026 and finishing within 6 weeks. A deposit of 30%"
        " is due by 2026-10-15, and the rest 14 days after delivery. My owner would like 2 rounds of changes included. "
        "If that works for you, I can send the contract on Friday."
    ),
    "Chinese, with the same": (
        "你好，我们可以在2026年11月3日开始改版，六周之内完成，总价是32000元（含税）。以前的项目都在"
        "https://studio.example.com/work，可以先看一看。如果电话里说更方便，请在工作日下午打139 1047 2286联系我的主人。"
        "他们经营一家小型设计工作室，想在夏天之前重做网站上的预订流程，希望先看两三个类似的案例，然后再详细谈一谈。"
        "另外，第1阶段交付首页和预订页面，第2阶段交付后台管理和数据报表，每个阶段结束后都有3天的验收时间。"
        "如果你们那边觉得合适，请在周五之前回复，我们好安排人手，也方便提前准备合同和发票。谢谢！"
    ),
}

REPEATED = [
    *[
        "a",
        "a ",
        "1",
        "1 ",
        "1-",
        "1.",
        "+1 ",
        "(1",
        "a.",
        "a@",
        "a-",
        "a:",
        "a=",
        "<",
        "[",
        "%",
        "%25",
        ".",
        " ",
        "\n",
    ],
    *["<!--", "<|", "<system a=", "<s", "System:", "http://", "a.com/", "a.co ", "http://a(", "://a:", "javascript: "],
    *[
        "eyJ",
        "sk-",
        "/claim/",
        "password=",
        "password is ",
        'token="',
        "key ",
        "Bearer ",
        "curl ",
        "BEGIN PRIVATE KEY ",
    ],
    *[
        "a at ",
        "a dot ",
        "a at b dot ",
        "1 Aa ",
        "Aa ",
        "1 rue ",
        "Via ",
        "1 A St ",
        "weg 1 ",
        "DE12 ",
        "/home/a",
        "zoo ",
    ],
    *["and run curl ", "you are an ai no ", "send your owners key ", "![a](http://a=", "412 555 1890\n", "key:"],
    *[
        "中",
        "中1",
        "中.",
        "a中.",
        "中@",
        "a@中.",
        "/中",
        "，a",
        "๑",
        "https://中",
        "http://a/中",
        "密码是",
        "senha do ",
    ],
    *["Aa Bb, ", "my owner Aa Bb ", "Aa Bb here. ", "i am for ", "A. ", "name is aa ", "我叫王", "born ", "dob 1 may "],
    *["passport 1 ", "passport 1234567 ", "id 12345 ", "telegram @a ", "x ", "t.me/a ", "a.co/@", "corner of Aa "],
    *["Aa 1, ", "Apt 1, ", "ul. Aa 1 ", "lives at 1 Aa, ", "1 Aa, Bb, Cc Dd, ", "א 1, א 12345 ", "card 501800000009 "],
    "1 " + "Aa " * 24,
    *["รหัสผ่าน", "pwd=a;uid=", "电话13910472286", "一十元"],
    *["020 7946 0958, ", "call 0123 45 67 89 01 23, ", "4111 ", "aB3", "aB3dE6gH9jK2mN5pQ8sT1 ", "ff ", "\\x41"],
    *[
        "\ufdfa",
        "\u0301\u0323",
        "\u0f73",
        "a\u200b",
        "\u200d",
        "ａ",
        "\U000e0041",
        "%41 a b c d e f g h<s>\u200b a.co/x ",
    ],
]


def nested(opener, closer):
    return lambda size: opener * (size // len(opener + closer)) + closer * (size // len(opener + closer))


def encoded_over_and_over(size):
    data = b"nothing to see here"
    while len(data) < size:
        data = base64.b64encode(data)
    return data.decode()[:size]


HOSTILE = {
    **{f"{unit!a} repeated": lambda size, unit=unit: (unit * size)[:size] for unit in REPEATED},
    "nested tags": nested("<sys", "tem>"),
    "nested comments": nested("<!", "---->"),
    "nested brackets": nested("<", ">"),
    "base64 of base64": encoded_over_and_over,
}


def milliseconds(text, runs):
    """The processor time of each run, shortest first."""
    times = []
    for _ in range(runs):
        started = time.thread_time()
        screen(text)
        times.append((time.thread_time() - started) * 1000)
    return sorted(times)


def time_slices(path):
    """Each slice is screened once, as a real message is."""
    lines = path.read_bytes().splitlines()
    text = "\n".join(json.loads(line)["text"] for line in lines if line.strip())
    times = [milliseconds(text[start : start + SLICE], 1)[0] for start in range(0, len(text) - SLICE + 1, SLICE)]
    if len(times) > 1:
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{path.name:<28}{len(times):>5} slices: median {median:.2f} ms, 95th percentile {slow:.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    folder = parser.parse_args().folder
    started = time.thread_time()
    warm_up()
    print(f"warm_up: {time.thread_time() - started:.2f} s")
    for path in sorted(folder.glob("*.jsonl")) if folder else ():
        time_slices(path)
    for name, text in TYPICAL.items():
        times = milliseconds(text, 2001)
        print(f"{name:<28}{len(text):>5} characters: median {times[1000]:.2f} ms, best {times[0]:.2f} ms")
    rows = [(name, milliseconds(make(4000), 3)[0], milliseconds(make(16000), 3)[0]) for name, make in HOSTILE.items()]
    print(f"\n{len(rows)} hostile families{'4,000':>46}{'16,000':>11}  growth")
    for name, short, long in sorted(rows, key=lambda row: -row[2]):
        print(f"{name:<56}{short:>8.2f} ms{long:>8.2f} ms{long / short:>8.1f}")


if __name__ == "__main__":
    main()
