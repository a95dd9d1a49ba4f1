"""Files that hand a result to someone else: a web page, the rows behind the groups, and a graph for other programs.

- A report is the web page. `page.py` says what every report holds, `html.py` writes that, and the scripts in
  `templates/` draw it in the browser. They take all their words from `phrases.py`.
- A finding is one group or one block on the page. `groups.py` and `blocks.py` put theirs into those terms.
- A detail is what the reader sees on opening a finding: its sentences, its pictures and its listings.
- An export is the whole graph as GraphML, with the groups as attributes.
"""
