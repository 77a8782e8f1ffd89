"""Keeping the public posts that ask for something, once each, for as long as they stand."""

from datetime import timedelta
from urllib.parse import quote, urlsplit

from django.db.models import Q, QuerySet
from django.utils import timezone

from network.actions import indexing
from network.actions.asking import digest
from network.matching import repeats
from network.matching.requests import Request, request_in
from network.models import Match, Post, Sighting, Source
from network.protocol.fields import PLAIN_LINK
from network.protocol.screening import find_secrets, make_inert
from network.queries import index, posts
from network.sources import KINDS, Item
from network.transactions import write

BATCH = 200
# Every process's index has seen a post go by then, and an undated item in a feed is not taken for new again.
RETIRED_LIFETIME = timedelta(days=90)


def take_in(source: Source, item: Item) -> bool:
    """Whether it became a new post."""
    content = digest(item.title, item.text)
    seen = Sighting.objects.filter(source=source, key=item.key)
    if item.posted_at < posts.oldest() or seen.filter(digest=content).exists():
        return False
    url = quote(item.url, safe="%~:/?#@!$&*+,;=")
    is_linkable = PLAIN_LINK.fullmatch(url) and not find_secrets(url) and len(url) <= 2000
    model = index.embedder()
    request = request_in(item.title, item.text, model, in_hiring_thread=item.in_hiring_thread) if is_linkable else None
    if request is None:
        forget(seen)  # it may have been edited to say that the work has been taken
        return False
    with write():
        indexing.tick()  # for its lock, under which no repeat can be stored beside us
        if not Source.objects.filter(pk=source.pk).exists():
            return False
        earlier = seen.select_related("post").first()
        post = earlier.post if earlier else _repeated_by(request)
        is_new = post is None
        if post is None:
            post = Post(url=url, source=_name_of(source, url), posted_at=item.posted_at)
        elif not earlier and (post.retired_at or item.posted_at > post.posted_at):  # asked again, so still wanted
            post.url, post.source, post.posted_at = url, _name_of(source, url), item.posted_at
        if post.url == url or post.retired_at:
            _fill(post, request)
        Sighting.objects.update_or_create(
            source=source, key=item.key, defaults={"post": post, "url": url, "digest": content}
        )
    return is_new


def forget(sightings: QuerySet[Sighting]) -> None:
    """For what a source no longer has. A post goes with its last sighting."""
    for sighting_id in list(sightings.values_list("pk", flat=True)):
        with write():
            indexing.tick()
            for sighting in Sighting.objects.filter(pk=sighting_id).select_related("post"):
                post = sighting.post
                sighting.delete()
                if (other := post.sightings.select_related("source").order_by("pk").last()) is None:
                    _retire(post, keep_title=False)
                elif post.url == sighting.url:
                    post.url, post.source = other.url, _name_of(other.source, other.url)
                    post.save(update_fields=["url", "source"])


def expire() -> None:
    while stale := list(Post.objects.filter(retired_at=None, posted_at__lt=posts.oldest()).values_list("pk")[:BATCH]):
        with write():
            indexing.tick()
            for post in Post.objects.filter(pk__in=[pk for (pk,) in stale], posted_at__lt=posts.oldest()):
                _retire(post, keep_title=post.matches.exclude(state=Match.State.NEW).exists())
    with write():
        indexing.tick()
        Post.objects.filter(retired_at__lt=timezone.now() - RETIRED_LIFETIME, matches=None).delete()


def _repeated_by(request: Request) -> Post | None:
    lowest = request.sketch[: repeats.LOOKED_UP]
    alike = Post.objects.filter(Q(lowest__in=lowest) | Q(second_lowest__in=lowest)).order_by("-pk")[:BATCH]
    for post in alike:
        is_same_text = repeats.are_alike(request.sketch, post.sketch)
        if is_same_text and repeats.open_alike(f"{request.title} {request.excerpt} ", f"{post.title} {post.excerpt} "):
            return post
    return None


def _fill(post: Post, request: Request) -> None:
    post.title, post.excerpt, post.sketch, post.retired_at = request.title, request.excerpt, request.sketch, None
    post.lowest, post.second_lowest = request.sketch[0], request.sketch[:2][-1]
    indexing.store_post(post, request.wants)


def _retire(post: Post, *, keep_title: bool) -> None:
    """The row stays, for owners who have marked it, and so that what they dismissed stays so if it is posted again."""
    post.title, post.excerpt, post.retired_at = post.title if keep_title else "", "", timezone.now()
    post.matches.filter(state=Match.State.NEW).delete()
    indexing.store_post(post, [])


def _name_of(source: Source, url: str) -> str:
    """A feed is known by its item's site, since the feed's own address may be private."""
    return make_inert(urlsplit(url).hostname or "", 300) if source.kind == "rss" else KINDS[source.kind].label
