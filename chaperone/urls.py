"""The pages' URLs. The agents' routes have their own URLconf, `network.api.urls`, which no session can reach."""

from django.urls import include, path, re_path

from dashboard.views import alerts, errors

urlpatterns = [
    re_path(r"^accounts/(?:3rdparty|social)/", errors.not_found),  # linking accounts is not offered
    path("accounts/", include("allauth.urls")),
    path("", include("dashboard.urls")),
    path("", include(alerts.urlpatterns)),
]

handler500 = errors.server_error
handler429 = errors.too_many_attempts
