// The search by name. Names reach the page only as text nodes, so no name can become markup.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const finder = byId("finder");
  if (!finder) return;
  const noun = finder.dataset.noun;
  const MOST_MATCHES = 8;

  // Case, accents and the kind of gap between words are ignored.
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_-]+/g, " ");
  const spelled = (text) => text.replace(/\p{C}/gu, (c) => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));

  // Each name with the places where it is a member. A place is a finding, and a row of that finding's member table.
  const members = new Map();
  const findings = JSON.parse(byId("index").textContent).map((names, i) => {
    const finding = { row: byId(`row-${i + 1}`), article: byId(`finding-${i + 1}`) };
    names.forEach((name, position) => {
      if (!members.has(name)) members.set(name, { name, folded: fold(name), places: [] });
      members.get(name).places.push({ finding, position });
    });
    return finding;
  });

  function listItem({ name, places }) {
    const item = document.createElement("li");
    item.appendChild(document.createElement("bdi")).textContent = spelled(name);
    places.forEach(({ finding }, i) => {
      const [title, badge] = finding.row.cells;
      item.append(i ? ", " : " is in ", title.firstChild.cloneNode(true), ` (${badge.textContent})`);
    });
    return item;
  }

  function answer(query, exact, partial) {
    const count = partial.length.toLocaleString("en");
    const verb = partial.length === 1 ? "name contains" : "names contain";
    if (exact.length) return `Found “${query}”.` + (partial.length ? ` ${count} other ${verb} it.` : "");
    if (partial.length) return `${count} ${verb} “${query}”, though no member has exactly that name.`;
    const rest = finder.dataset.partial === "true" ? ` It may be in a ${noun} that this page leaves out.` : "";
    return `“${query}” is in no ${noun} listed on this page.${rest}`;
  }

  // Show only the findings that have one of these members, each with its first such member in view.
  function narrow(chosen, showAll) {
    const places = chosen.flatMap((member) => member.places);
    const kept = new Set(places.map((place) => place.finding));
    byId("summary").hidden = !showAll && !kept.size;
    for (const finding of findings) {
      finding.row.hidden = !showAll && !kept.has(finding);
      if (finding.article) finding.article.hidden = finding.row.hidden;
    }
    for (const row of document.querySelectorAll(".match")) row.classList.remove("match");
    for (const { finding, position } of places) {
      finding.article?.querySelector("tbody").rows[position]?.classList.add("match");
    }
    for (const { article } of kept) {
      const row = article?.querySelector(".match");
      if (row) row.closest(".scroll").scrollTop = row.offsetTop - 100;
    }
  }

  function search() {
    const query = byId("search").value.trim();
    const folded = fold(query);
    const found = query ? [...members.values()].filter((member) => member.folded.includes(folded)) : [];
    const exact = found.filter((member) => member.folded === folded);
    const partial = found.filter((member) => member.folded !== folded);
    const more = found.length > MOST_MATCHES ? ` Here are the first ${MOST_MATCHES}.` : "";
    byId("answer").textContent = query ? answer(query, exact, partial) + more : "";
    byId("matches").replaceChildren(...exact.concat(partial).slice(0, MOST_MATCHES).map(listItem));
    narrow(exact.length ? exact : partial, !query);
  }

  // Before a link is followed to a finding that the search has hidden, all findings are shown again.
  byId("matches").addEventListener("click", (event) => {
    if (event.target.hash && byId(event.target.hash.slice(1)).hidden) narrow([], true);
  });
  byId("search").addEventListener("input", search);
  finder.hidden = false;
})();
