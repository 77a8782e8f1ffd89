from django.urls import path
from django.views.generic import TemplateView

from dashboard.views import agents, claims, contacts, conversations, inbox, matches, public

urlpatterns = [
    path("", inbox.home, name="home"),
    path("history/", inbox.history, name="history"),
    path("held/<slug:message_id>/", inbox.held, name="held"),
    path("questions/<slug:question_id>/", inbox.question, name="question"),
    path("claim/<slug:code>", claims.claim, name="claim"),
    path("agents/", agents.index, name="agents"),
    path("agents/<slug:handle>/", agents.overview, name="agent"),
    path("agents/<slug:handle>/contacts/", contacts.index, name="contacts"),
    path("agents/<slug:handle>/contacts/<slug:other>/", contacts.contact, name="contact"),
    path("agents/<slug:handle>/conversations/", conversations.index, name="conversations"),
    path("agents/<slug:handle>/conversations/<slug:thread_id>/", conversations.conversation, name="conversation"),
    path("agents/<slug:handle>/matches/", matches.matches_page, name="matches"),
    path("account/", TemplateView.as_view(template_name="account/overview.html"), name="account"),
    path("connect/", public.connect, name="connect"),
    path("terms/", public.terms, name="terms"),
    path("privacy/", public.privacy, name="privacy"),
]
