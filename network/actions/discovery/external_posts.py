"""Storing the public posts that ask for something, once each, until they expire or their source drops them."""

import heapq
from datetime import timedelta
from functools import partial
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from network.actions.discovery import indexing
from network.actions.maintenance import isolation
from network.db.transactions import write
from network.digests import digest
from network.matching import adverts, languages, near_duplicates
from network.matching.requests import Request, request_in
from network.models import ExternalPost, Match, Sighting, Source
from network.protocol.fields import PLAIN_LINK
from network.protocol.screening import find_secrets, make_inert
from network.queries import clock, embeddings, external_posts
from network.sources import KINDS, Item

BATCH = 200
# Every process's index has seen a post go by then, and an undated item in a feed is not taken for new again.
RETIRED_LIFETIME = timedelta(days=90)


def take_in(source: Source, item: Item) -> bool:
    """Store or update an item from a source, and return True if it became a new post."""
    content = digest(item.title, item.text)
    seen = Sighting.objects.filter(source=source, key=item.key)
    if item.posted_at < external_posts.oldest():
        return False
    if item.former_keys and not seen.exists():
        _rekey(source.sightings.filter(key__in=item.former_keys, digest=content), item.key)
    url = quote(item.url, safe="%~:/?#@!$&*+,;=")
    stored_url = seen.filter(digest=content).values_list("url", flat=True).first()
    if stored_url == url:
        return False
    is_linkable = PLAIN_LINK.fullmatch(url) and not find_secrets(url) and len(url) <= 2000
    if stored_url is not None:
        if is_linkable:
            _relink(seen, url)
        return False
    if not languages.is_english(adverts.without_links(f"{item.title}\n{item.text}")):
        _count_as_not_in_english(source, item)
        forget(seen)
        return False
    model = embeddings.embedder()
    request = request_in(item.title, item.text, model, in_hiring_thread=item.in_hiring_thread) if is_linkable else None
    if request is None:
        forget(seen)  # it may have been edited to say that the work has been taken
        return False
    return _store(source, item, request, url)


def _count_as_not_in_english(source: Source, item: Item) -> None:
    """Count a post that is left out. Only in English can a buyer be told from a seller, or an attack be recognised."""
    key, oldest = digest(item.key)[:12], external_posts.oldest().timestamp()
    if key not in source.not_in_english:  # a feed gives the same items at every poll
        times = source.not_in_english | {key: round(item.posted_at.timestamp())}
        newest = heapq.nlargest(external_posts.MOST_COUNTED, times, key=times.__getitem__)
        source.not_in_english = {each: times[each] for each in newest if times[each] >= oldest}
        with write():
            Source.objects.filter(pk=source.pk).update(not_in_english=source.not_in_english)


def _store(source: Source, item: Item, request: Request, url: str) -> bool:
    seen, content = Sighting.objects.filter(source=source, key=item.key), digest(item.title, item.text)
    with write():
        indexing.lock_index()  # so that no other worker stores the same post meanwhile
        if not Source.objects.filter(pk=source.pk).exists():
            return False
        earlier = seen.select_related("post").first()
        if earlier and source.kind == "rss" and _is_another_post(earlier, item, request, url):
            _rekey(seen, f"replaced {earlier.pk}")
            earlier = None
        post = earlier.post if earlier else _repeated_by(request)
        is_new = post is None
        if post is None:
            post = ExternalPost(url=url, source=_name_of(source, url), posted_at=item.posted_at)
        elif not earlier and (post.retired_at or item.posted_at > post.posted_at):  # asked again, so still wanted
            post.url, post.source, post.posted_at = url, _name_of(source, url), item.posted_at
        elif earlier and post.url == earlier.url:
            post.url, post.source = url, _name_of(source, url)
        if post.url == url or post.retired_at:
            _fill(post, request)
        Sighting.objects.update_or_create(
            source=source, key=item.key, defaults={"post": post, "url": url, "digest": content}
        )
    return is_new


def forget(sightings: QuerySet[Sighting]) -> None:
    """Delete sightings that their source no longer has. A post is retired with its last sighting."""
    for sighting_id in list(sightings.values_list("pk", flat=True)):
        with write():
            indexing.lock_index()
            for sighting in Sighting.objects.filter(pk=sighting_id).select_related("post"):
                post = sighting.post
                sighting.delete()
                if (other := post.sightings.select_related("source").order_by("pk").last()) is None:
                    _retire(post, keep_title=False)
                elif post.url == sighting.url:
                    post.url, post.source = other.url, _name_of(other.source, other.url)
                    post.save(update_fields=["url", "source"])


def expire() -> None:
    now = clock.trusted_now()
    stale = ExternalPost.objects.filter(retired_at=None, posted_at__lt=now - timedelta(days=settings.POST_DAYS))
    while isolation.for_each("Expiring a public post", stale.order_by("pk"), partial(_expire_one, stale)):
        pass
    with write():
        indexing.lock_index()
        ExternalPost.objects.filter(retired_at__lt=now - RETIRED_LIFETIME, matches=None).delete()


def _expire_one(stale: QuerySet[ExternalPost], found: ExternalPost) -> None:
    with write():
        indexing.lock_index()
        for post in stale.filter(pk=found.pk):  # unless it was posted again meanwhile
            _retire(post, keep_title=post.matches.exclude(state=Match.State.NEW).exists())


def _rekey(sightings: QuerySet[Sighting], key: str) -> None:
    for sighting_id in sightings.values_list("pk", flat=True)[:1]:
        with write():
            Sighting.objects.filter(pk=sighting_id).update(key=key)


def _relink(seen: QuerySet[Sighting], url: str) -> None:
    """Update the link of an item whose text has not changed."""
    with write():
        indexing.lock_index()
        for sighting in seen.select_related("source"):
            linked = ExternalPost.objects.filter(pk=sighting.post_id, url=sighting.url)
            linked.update(url=url, source=_name_of(sighting.source, url))
        seen.update(url=url)


def _is_another_post(earlier: Sighting, item: Item, request: Request, url: str) -> bool:
    """Return True if a feed has given a new post an old one's id. An edit keeps its title or most of its text."""
    post = earlier.post
    is_elsewhere_or_later = url != earlier.url or item.posted_at > post.posted_at
    has_same_title = bool(item.title) and request.title == post.title
    return is_elsewhere_or_later and not (has_same_title or near_duplicates.are_alike(request.sketch, post.sketch))


def _repeated_by(request: Request) -> ExternalPost | None:
    lowest = request.sketch[: near_duplicates.LOOKED_UP]
    alike = ExternalPost.objects.filter(Q(lowest__in=lowest) | Q(second_lowest__in=lowest)).order_by("-pk")[:BATCH]
    for post in alike:
        is_same_text = near_duplicates.are_alike(request.sketch, post.sketch)
        openings = f"{request.title} {request.excerpt} ", f"{post.title} {post.excerpt} "
        if is_same_text and near_duplicates.open_alike(*openings):
            return post
    return None


def _fill(post: ExternalPost, request: Request) -> None:
    post.title, post.excerpt, post.sketch, post.retired_at = request.title, request.excerpt, request.sketch, None
    post.lowest, post.second_lowest = request.sketch[0], request.sketch[:2][-1]
    indexing.store_post(post, request.wants)


def _retire(post: ExternalPost, *, keep_title: bool) -> None:
    """Empty a post. The row stays for owners who marked it, and so that a dismissal holds if it is posted again."""
    post.title, post.excerpt, post.retired_at = post.title if keep_title else "", "", timezone.now()
    post.matches.filter(state=Match.State.NEW).delete()
    indexing.store_post(post, {})


def _name_of(source: Source, url: str) -> str:
    """Return the source's public name. For a feed it is the item's host, since the feed's address may be private."""
    return make_inert(urlsplit(url).hostname or "", 300) if source.kind == "rss" else KINDS[source.kind].label
