// The search dialog.
(() => {
  const { element, top, searchWords, searchRank } = skillgraph;
  const { marked, passageOf } = skillgraph.searchPassage;
  const MOST_RESULTS = 40;
  // A passage costs a load, so the results below these get theirs as they come into view.
  const QUOTED_AT_ONCE = 8;
  const NOT_LOADED = "The search index could not be loaded.";
  const quoters = new WeakMap();
  let dialog, input, results, status, inView, latest;

  function result(page, terms, index) {
    const kind = page.kind[0].toUpperCase() + page.kind.slice(1);
    const passage = element("p", {});
    const link = element("a", { href: top + page.url, role: "option", id: `page.result-${index}`, tabindex: "-1" },
      element("strong", {}, marked(page.title, terms)),
      element("span", { class: "where" }, [kind, page.where].filter(Boolean).join(" in ")),
      passage);
    // If its record cannot be loaded, the result still leads to its page.
    quoters.set(link, () => passageOf(page, terms).then(({ anchor, heading, text }) => {
      if (anchor) link.href = `${top}${page.url}#${encodeURIComponent(anchor)}`;
      if (heading) passage.append(element("span", { class: "section" }, "§ ", marked(heading, terms)), " ");
      passage.append(...marked(text, terms));
    }, () => {}));
    return link;
  }

  function quoteThoseInView(entries) {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      inView.unobserve(target);
      quoters.get(target)();
    }
  }

  function choose(index) {
    [...results.children].forEach((link, each) => link.setAttribute("aria-selected", each === index));
    const chosen = results.children[index];
    if (chosen) input.setAttribute("aria-activedescendant", chosen.id);
    else input.removeAttribute("aria-activedescendant");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  function summary(query, count) {
    if (!query.trim()) return "Names, descriptions and the text of every page. ↑ ↓ to choose, Enter to open.";
    if (!count) return `Nothing matches “${query}”.`;
    if (count > MOST_RESULTS) return `The best ${MOST_RESULTS} of ${count} results`;
    return count === 1 ? "1 result" : `${count} results`;
  }

  async function answer(query) {
    const terms = searchWords.termsOf(query);
    const pages = await (terms.length ? searchRank.rank(query, terms) : searchRank.open().then(() => [])).catch(() => null);
    if (query !== input.value) return;
    const links = (pages ?? []).slice(0, MOST_RESULTS).map((page, index) => result(page, terms, index));
    await Promise.all(links.slice(0, QUOTED_AT_ONCE).map((link) => quoters.get(link)()));
    if (query !== input.value) return;
    inView.disconnect();
    results.replaceChildren(...links);
    for (const link of links.slice(QUOTED_AT_ONCE)) inView.observe(link);
    results.removeAttribute("aria-busy");
    input.setAttribute("aria-expanded", links.length > 0);
    status.textContent = pages ? summary(query, pages.length) : NOT_LOADED;
    choose(0);
  }

  function search() {
    results.setAttribute("aria-busy", "true");
    latest = answer(input.value);
  }

  function onKey(event) {
    const links = [...results.children];
    const index = links.findIndex((link) => link.getAttribute("aria-selected") === "true");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && links.length) choose((index + step + links.length) % links.length);
    // A quick typist means the result of the whole query, which may still be on its way.
    else if (event.key === "Enter") latest.then(() => results.querySelector('[aria-selected="true"]')?.click());
    else return;
    event.preventDefault();
  }

  function open() {
    if (!dialog) {
      input = element("input", {
        role: "combobox", placeholder: "Search", "aria-label": "Search", "aria-controls": "page.results",
        "aria-expanded": "false", autocomplete: "off", spellcheck: "false", input: search, keydown: onKey,
      });
      results = element("div", { class: "search-results", id: "page.results", role: "listbox", "aria-label": "Results" });
      status = element("p", { class: "search-status", role: "status" }, "Loading the search index…");
      const closeOnLeaving = (event) => (event.target === dialog || event.target.closest("a")) && dialog.close();
      dialog = element("dialog", { class: "search", "aria-label": "Search", click: closeOnLeaving }, input, results, status);
      inView = new IntersectionObserver(quoteThoseInView, { root: results, rootMargin: "100px" });
      document.body.append(dialog);
    }
    if (!dialog.open) dialog.showModal();
    input.select();
    search();
  }

  document.querySelector("[data-search]")?.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches?.("input:not([type=checkbox]), textarea, select");
    const isCommand = event.ctrlKey || event.metaKey;
    if (isCommand ? event.key.toLowerCase() === "k" : event.key === "/" && !isTyping) {
      event.preventDefault();
      open();
    }
  });
})();
