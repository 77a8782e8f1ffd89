"""Loopback servers that behave as each provider's documentation says, and a reader that keeps its cursor."""

import hashlib
import json
import math
import re
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.sax.saxutils import escape

from network.sources import KINDS, ReadRequest

NOW, HOUR, DAY = int(time.time()), 3600, 24 * 3600
OLDEST = NOW - 30 * DAY


def iso(stamp):
    return datetime.fromtimestamp(stamp, UTC).isoformat().replace("+00:00", "Z")


@dataclass
class Answer:
    body: object = b""  # bytes, pieces of bytes from a generator, or something to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    query: dict
    headers: dict
    status: int = 0


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        asked = Asked(parts.path, dict(parse_qsl(parts.query)), dict(self.headers))
        self.server.asked.append(asked)
        answer = self.server.instead(asked) or self.server.answer(asked)
        body, headers, asked.status = answer.body, {**self.server.headers, **answer.headers}, answer.status
        if isinstance(body, dict | list):
            body = json.dumps(body, ensure_ascii=False).encode(self.server.encoding)
            headers.setdefault("Content-Type", "application/json; charset=utf-8")
        if isinstance(body, bytes) and answer.status == 200:
            tag = headers.setdefault("ETag", f'W/"{hashlib.sha256(body).hexdigest()}"')
            if self.headers["If-None-Match"] == tag:
                asked.status, body = 304, b""
            headers.setdefault("Content-Length", len(body))
        self.send_response(asked.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    """`instead` may answer in its place. `headers` go with every answer."""

    kind, path = "rss", ""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url, self.token, self.cursor = self.origin + self.path, "", {}
        self.asked, self.posts, self.batches, self.headers, self.encoding = [], [], [], {}, "utf-8"
        self.instead = lambda asked: None
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def handle_error(self, *_):
        """Callers hang up on purpose."""

    def always(self, *args, **options):
        self.instead = lambda asked: Answer(*args, **options)

    def fill(self, count):
        return [self.add(f"Post {number}", NOW - DAY + number // 3) for number in range(count)]

    @property
    def reading(self):
        return ReadRequest(self.url, self.token, self.cursor, datetime.fromtimestamp(OLDEST, UTC))

    def read(self):
        """One run's items."""
        self.batches = []
        for batch in KINDS[self.kind].read(self.reading):
            self.batches.append(batch)
            self.cursor = json.loads(json.dumps(batch.cursor))
        return self.items

    def texts(self):
        return sorted(item.text for item in self.read())

    @property
    def items(self):
        return [item for batch in self.batches for item in batch.items]

    @property
    def dropped(self):
        return [key for batch in self.batches for key in batch.gone]

    def gone(self, items):
        return KINDS[self.kind].gone(self.reading, [item.key for item in items])


class Algolia(Provider):
    kind = "hn"

    def add(self, text, at=NOW - HOUR, title="Ask HN: Can you help?", story=None, parent=None):
        number = len(self.posts) + 1
        post = {"objectID": str(number), "created_at_i": at}
        if story:
            post |= {"comment_text": text, "story_id": int(story["objectID"]), "story_title": story["title"]}
            post |= {"parent_id": int((parent or story)["objectID"]), "title": None}
            post["_tags"] = ["comment", f"story_{story['objectID']}"]
        else:
            post |= {"title": title, "story_text": text, "parent_id": None}
            post["_tags"] = ["story", f"story_{number}", *["ask_hn"] * title.startswith("Ask HN")]
        self.posts.append(post)
        return post

    def delete(self, post):
        post.update(title=None, story_text=None, comment_text=None)

    def answer(self, asked):
        if asked.path != "/api/v1/search_by_date":
            post = self.posts[int(asked.path.removeprefix("/api/v1/items/")) - 1]
            text = post.get("comment_text") or post.get("story_text")
            return Answer({"id": int(post["objectID"]), "title": post["title"], "text": text, "children": []})
        span = dict(re.findall(r"created_at_i([<>])(\d+)", asked.query["numericFilters"]))
        hits = [
            post
            for post in sorted(self.posts, key=lambda post: -post["created_at_i"])
            if set(asked.query["tags"].split(",")) <= set(post["_tags"])
            and int(span[">"]) < post["created_at_i"] < float(span.get("<", "inf"))
            and asked.query.get("query", "").lower() in f"{post['title']} {post.get('comment_text')}".lower()
        ]
        size, page = int(asked.query["hitsPerPage"]), int(asked.query.get("page", 0))
        pages = math.ceil(len(hits[:1000]) / size)
        return Answer({"hits": hits[:1000][page * size :][:size], "nbHits": len(hits), "nbPages": pages})


class GitHub(Provider):
    kind = "github"
    longest_span = math.inf  # a search over more seconds times out, and finds only some

    def add(self, text, at=NOW - HOUR, **others):
        post = {"html_url": f"https://github.example/acme/shop/issues/{len(self.posts) + 1}", "title": "Help wanted"}
        self.posts.append(post | {"body": text, "state": "open", "created_at": iso(at), "updated_at": iso(at)} | others)
        return self.posts[-1]

    def delete(self, post):
        post["state"] = "deleted"

    def answer(self, asked):
        if asked.path != "/search/issues":
            post = self.posts[int(asked.path.removeprefix("/repos/acme/shop/issues/")) - 1]
            return Answer({"message": "Deleted"}, 410) if post["state"] == "deleted" else Answer(post)
        if "is:issue" not in asked.query["q"].split():
            return Answer({"message": "Name a type"}, 422)
        since, until = re.search(r"updated:(?:>=)?(\S+?Z)(?:\.\.(\S+))?", asked.query["q"]).groups(iso(NOW + HOUR))
        found = [post for post in self.posts if since <= post["updated_at"] <= until and post["state"] == "open"]
        found.sort(key=lambda post: post["updated_at"], reverse=asked.query.get("order") != "asc")
        span = datetime.fromisoformat(until) - datetime.fromisoformat(since)
        is_cut = span.total_seconds() > self.longest_span
        size, page = int(asked.query["per_page"]), int(asked.query.get("page", 1))
        shown, links = found[1::2] if is_cut else found[:1000], {}
        if page * size < len(shown):
            links["Link"] = f'<{self.origin}{asked.path}?{urlencode(asked.query | {"page": page + 1})}>; rel="next"'
        body = {"total_count": len(found), "incomplete_results": is_cut, "items": shown[(page - 1) * size :][:size]}
        return Answer(body, headers=links)


class Mastodon(Provider):
    kind, path = "mastodon", "/tags/hiring"
    access = {"local": "public", "remote": "public"}

    def add(self, text, at=NOW - HOUR, **others):
        key = str(len(self.posts) + 1)
        post = {"id": key, "url": f"https://social.example/@sam/{key}", "created_at": iso(at), "content": text}
        self.posts.append(post | {"visibility": "public", "reblog": None, "account": {"indexable": True}} | others)
        return self.posts[-1]

    def delete(self, post):
        post["deleted"] = True

    def answer(self, asked):
        if asked.path == "/api/v2/instance":
            return Answer({"configuration": {"timelines_access": {"hashtag_feeds": self.access}}})
        if asked.path != "/api/v1/timelines/tag/hiring":
            post = self.posts[int(asked.path.removeprefix("/api/v1/statuses/")) - 1]
            return Answer({"error": "Not found"}, 404) if "deleted" in post else Answer(post)
        low, high = int(asked.query.get("min_id", 0)), float(asked.query.get("max_id", "inf"))
        found = [post for post in self.posts if low < int(post["id"]) < high and "deleted" not in post]
        limit = min(int(asked.query["limit"]), 40)
        return Answer((found[:limit] if low else found[-limit:])[::-1])


class Feed(Provider):
    path = "/jobs.rss"

    def add(self, text, at=NOW - HOUR):
        link = f"https://jobs.example/{len(self.posts) + 1}"
        self.posts.append(
            f"<item><link>{link}</link><pubDate>{formatdate(at)}</pubDate>"
            f"<description>{escape(text)}</description></item>"
        )

    def answer(self, asked):
        text = (
            f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel>{"".join(self.posts)}</channel></rss>'
        )
        return Answer(text.encode(self.encoding), headers={"Content-Type": "application/rss+xml; charset=utf-8"})
