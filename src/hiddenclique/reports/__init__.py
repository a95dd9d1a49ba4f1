"""Files that hand a result to someone else: a web page, and a graph for other programs.

- A report is the web page. `write_report.py` writes it, and `page.py` holds what every report has.
- A finding is one group or one block on the page. `groups.py` and `blocks.py` put theirs into those terms.
- A detail is a finding's own section, with its picture and its members.
- An export is the whole graph as GraphML, with the groups as attributes.
"""
