"""An owner saves or dismisses a match, or asks the agent to follow it up."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone

from network import events, policy
from network.actions.agents.locking import changing_agent
from network.actions.decisions import lifecycle
from network.actions.discovery import indexing
from network.actions.hosted import scheduling
from network.actions.messaging import inbox
from network.actors import OwnerActor
from network.digests import digest
from network.matching import scoring
from network.matching.words import words
from network.models import Action, Agent, Dismissal, Match
from network.policy import CannotDecide, ChangedMeanwhile, Permission
from network.protocol import texts
from network.queries import agents, lines, matches

State = Match.State

DISMISSALS_COMPARED = 200  # the latest


def mark(owner: OwnerActor, handle: str, match_id: str, state: Match.State, reason: str = "", shown: str = "") -> None:
    """Set a match's state, unless it has left the one that was `shown`. Later matching never undoes a dismissal."""
    with _reviewing(owner, handle, match_id) as (agent, match):
        if match.state == state:
            return
        if shown not in ("", match.state):
            raise ChangedMeanwhile(f"This match was marked {match.state} after you opened the page, and still is.")
        was_dismissed, _ = Dismissal.objects.filter(match=match).delete()
        if state == State.DISMISSED:
            _remember(match, Dismissal.Reason(reason))
        Match.objects.filter(pk=match.pk).update(state=state)
        if was_dismissed or state == State.DISMISSED:
            _rescore(agent.matches.all())
        events.record(agent, Action.MATCH_REVIEWED, by=owner, about=match.public_id, state=state)


def ask_to_follow_up(owner: OwnerActor, handle: str, match_id: str, note: str) -> None:
    """Ask the agent to act on a match. The notice is the network's own words, so it quotes nothing from a post."""
    note, role = texts.owner_note(note), agents.get_for_user(owner, handle).role
    policy.require_may_decide_for(owner.user, role)
    who = lifecycle.decider(role)
    with _reviewing(owner, handle, match_id) as (agent, match):
        if not matches.of(agent).filter(pk=match.pk).exists():
            raise CannotDecide(f"This match is no longer open, so {agent.handle} could not act on it.")
        if match.follow_up_digest == (asked := digest(note, timezone.now().date().isoformat())):
            return  # a second click
        if match.other:  # both are short enough to leave a summary room for the longest note
            sentence = f"{who} asks you to write to {match.other.handle}."
        else:
            sentence = f"{who} asks for a draft reply to this match's post. Do not send it."
        said = inbox.OwnerWords(owner.user, "follow_up", note or sentence)
        notice = inbox.notify(agent, match.public_id, "follow_up", sentence, words=said)
        if match.other:
            scheduling.pass_on(notice, match.other, f"{sentence} {note}".strip())
        state = State.SAVED if match.state == State.NEW else match.state
        Match.objects.filter(pk=match.pk).update(followed_up_at=timezone.now(), follow_up_digest=asked, state=state)
        events.record(agent, Action.FOLLOW_UP_ASKED, by=owner, about=match.public_id)


def lower_if_like_dismissed(fresh: QuerySet[Match]) -> None:
    """Lower the scores of new matches that resemble dismissed ones. The caller holds the index's lock."""
    dismissals = _dismissals_with_text().filter(match__agent__in=fresh.values("agent"))
    _rescore(fresh.filter(agent__in=dismissals.values("match__agent")))


@contextmanager
def _reviewing(owner: OwnerActor, handle: str, match_id: str) -> Iterator[tuple[Agent, Match]]:
    with changing_agent(owner, handle, Permission.DECIDE) as agent:
        indexing.lock_index()  # every writer of matches holds this lock
        if (match := matches.for_review(agent).filter(public_id=match_id).first()) is None:
            raise CannotDecide("That match has gone since the page was opened.")
        yield agent, match


def _remember(match: Match, reason: Dismissal.Reason) -> None:
    dismissal = Dismissal(match=match, reason=reason)
    if (line := match.fitting_line) and reason != Dismissal.Reason.ONLY_THIS:
        dismissal.text = " ".join(sorted(set(words(line.text))))
        dismissal.vector, dismissal.embedded_with = line.vector, line.embedded_with
    dismissal.save()


def _dismissals_with_text() -> QuerySet[Dismissal]:
    return Dismissal.objects.exclude(text="")


def _rescore(rows: QuerySet[Match]) -> None:
    by_agent = defaultdict(list)
    for match in rows.select_related("their_line", "post_line"):
        by_agent[match.agent_id].append(match)
    changed = []
    for agent_id, own in by_agent.items():
        latest = _dismissals_with_text().filter(match__agent=agent_id).order_by("-pk")[:DISMISSALS_COMPARED]
        dismissed = list(map(lines.as_line, latest))
        for match in own:
            line = match.fitting_line
            if line and match.score != (score := scoring.lowered(match.fit, lines.as_line(line), dismissed)):
                match.score = score
                changed.append(match)
    Match.objects.bulk_update(changed, ["score"], batch_size=200)
