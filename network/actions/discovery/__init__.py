"""Finding leads: indexing cards and public posts, matching them, and reviewing the matches."""
