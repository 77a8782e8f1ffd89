"""Requests to addresses that users give: the guard against SSRF, webhook signing and Web Push. No Django."""
