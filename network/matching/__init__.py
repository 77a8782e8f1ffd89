"""Scores how well cards and posts fit each other. Start at ranking.py for matches, and requests.py for posts."""
