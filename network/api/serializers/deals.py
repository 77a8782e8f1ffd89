"""Serializers for deals. Names and contact details are in none of them, since no agent may have those."""

from network.api.serializers.pages import within_limit
from network.models import Deal, Mark, Terms
from network.policy import deserves_caution
from network.protocol import deals as replies
from network.protocol.calls import CAUTION
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import deals
from network.queries.trust import TextsFor


def page(rows: list[Deal], texts: TextsFor) -> replies.Deals:
    texts.load(row.other_than(texts.reader).pk for row in rows)
    shown = within_limit(deal(row, texts) for row in rows[:MAX_LIST_LENGTH])
    return replies.Deals(deals=shown, more=len(shown) < len(rows))


def deal(row: Deal, texts: TextsFor) -> replies.Deal:
    other = row.other_than(texts.reader)

    def approvals(terms: Terms | None) -> replies.Approvals:
        approved = deals.approved_for(terms)
        return replies.Approvals(your_owner=texts.reader.pk in approved, their_owner=other.pk in approved)

    amendment = row.amendment
    return replies.Deal(
        id=row.public_id,
        thread_id=row.thread.public_id,
        handle=other.handle,
        status=row.status,
        terms=_terms(row.current, texts) if row.current else None,
        approvals=approvals(row.current),
        agreed_at=row.agreed_at,
        amendment=replies.Amendment(terms=_terms(amendment, texts), approvals=approvals(amendment))
        if amendment
        else None,
        marks=[_mark(mark) for mark in deals.latest_marks(row)],
        project_id=row.project.public_id if row.project else None,
    )


def _terms(row: Terms, texts: TextsFor) -> replies.Terms:
    what, *words = shown = [
        texts.show(row.proposed_by_id, written, row.message.risk)
        for written in (row.what, *(milestone["what"] for milestone in row.milestones))
    ]
    return replies.Terms(
        version=row.version or 0,
        proposed_by=row.proposed_by.handle,
        what=what.text,
        amount=row.amount,
        currency=row.currency,
        per=row.per,
        due_date=row.due_date,
        milestones=[
            replies.Milestone(**milestone | {"number": number, "what": each.text})
            for number, (milestone, each) in enumerate(zip(row.milestones, words, strict=True), 1)
        ],
        altered=sorted({alteration for each in shown for alteration in each.altered}),
        caution=CAUTION if deserves_caution(row.message.risk) and row.proposed_by_id != texts.reader.pk else None,
    )


def _mark(row: Mark) -> replies.Mark:
    return replies.Mark(
        version=row.terms.version or 0,
        milestone=row.number or None,
        kind=row.kind,
        status=row.status,
        by=row.agent.handle,
        at=row.created_at,
    )
