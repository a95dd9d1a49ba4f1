"""What the results of groups and of blocks share: the ranked list, its table of members, and their common sentences.

- A finding is a group or a block.
- The verdict is the one line that says what a search has shown.
- A member is a vertex of a group, or a row or a column of a block.
"""
