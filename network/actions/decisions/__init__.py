"""Items that wait in Needs you: the table of their kinds, and the steps that all kinds share."""
