"""Coordinated groups: accounts that act on the same targets at the same moments.

`log.py` sorts a table's rows, `company.py` finds the accounts that act close to some rows, `moments.py` scores a set
of accounts, and `coordination.py` grows such sets.

- A row says that an account acted on a target at a time.
- A row's rank is the number of rows that are earlier. Chances are measured in ranks, so that busy and quiet hours of
  the whole log are allowed for.
- A row's place is its position when the rows are sorted by target and then by time.
- A moment is a run of rows on one target, by two or more members of a set, each within the set's gap of the one before.
- A member's hit is its first row in a moment.
"""
