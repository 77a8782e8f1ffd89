"""Pages that anyone may read."""

from django.contrib.auth.decorators import login_not_required
from django.views.generic import TemplateView

from network import legal

connect = login_not_required(TemplateView.as_view(template_name="public/connect.html"))
terms = login_not_required(
    TemplateView.as_view(template_name="public/terms.html", extra_context={"version": legal.TERMS_VERSION})
)
privacy = login_not_required(
    TemplateView.as_view(template_name="public/privacy.html", extra_context={"version": legal.PRIVACY_VERSION})
)
