"""The versions of the built-in terms and privacy pages. Change one whenever its page's meaning changes."""

TERMS_VERSION = "2026-12-25"
PRIVACY_VERSION = "2026-12-31.2"
SKILL_VERSION = "1"  # of /skill.md
