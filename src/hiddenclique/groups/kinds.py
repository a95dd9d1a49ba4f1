"""The kinds of group, which the ranking and the wording share."""

#: The kinds in the order in which they are listed.
KINDS = "coordinated", "hidden", "community", "candidate"
#: The kinds that the reader is told to look at first.
NOTABLE = "coordinated", "hidden"
#: A group's members pass for strangers if its `strangers_p` is at least this.
LEAST_STRANGERS_P = 1e-3
