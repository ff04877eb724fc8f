// Search by plain substring: it is quick enough for 10,000 skills, and finds Chinese inside a sentence.
(() => {
  const { element, fold, top } = skillgraph;
  const MOST_RESULTS = 40;
  const KINDS = { skill: "Skill", agent: "Agent", kit: "Kit", flow: "Flow", run: "Run", file: "File" };
  const KIND_BONUS = { skill: 6, kit: 5, agent: 4, flow: 2 };
  let dialog, input, results, status, pages;

  const prepare = ([title, kind, url, where, description, tags, headings]) => ({
    title, kind, url, where, description, tags, headings,
    name: fold(title),
    foldedTags: fold(tags.join("\n")),
    foldedDescription: fold(description),
    foldedHeadings: fold(headings.map(([text]) => text).join("\n")),
  });

  // Each level is worth more than any number of matches below it, so names always come first.
  function wordScore(page, word) {
    const at = page.name.indexOf(word);
    if (at >= 0) return at === 0 || /[^\p{L}\p{N}]/u.test(page.name[at - 1]) ? 1500 : 1000;
    if (page.foldedTags.includes(word)) return page.kind === "flow" ? 20 : 80;
    if (page.foldedDescription.includes(word)) return 50;
    return page.foldedHeadings.includes(word) ? 20 : 0;
  }

  function score(page, words) {
    let total = 0;
    for (const word of words) {
      const value = wordScore(page, word);
      if (!value) return 0;
      total += value;
    }
    const isExact = [page.name, page.name.split(":").pop()].some((name) => skillgraph.words(name).join(" ") === words.join(" "));
    // A bundled file's title is only a heading, so a skill with the word in its name beats it.
    const weight = page.kind === "file" ? 0.3 : 1;
    return (total + (isExact ? 2000 : 0)) * weight + (KIND_BONUS[page.kind] ?? 0) - page.name.length / 1000;
  }

  // Text with its matches marked, starting shortly before the first if `trim`.
  function marked(text, words, trim) {
    const characters = [...text];
    const origin = [];
    let folded = "";
    characters.forEach((character, index) => {
      folded += fold(character);
      while (origin.length < folded.length) origin.push(index);
    });
    const spans = words
      .map((word) => [folded.indexOf(word), word.length])
      .filter(([at]) => at >= 0)
      .map(([at, length]) => [origin[at], origin[at + length] ?? characters.length])
      .sort((a, b) => a[0] - b[0]);
    let position = trim && spans.length && spans[0][0] > 40 ? spans[0][0] - 25 : 0;
    const parts = [position ? "…" : ""];
    for (const [start, end] of spans) {
      if (start < position) continue;
      parts.push(characters.slice(position, start).join(""), element("mark", {}, characters.slice(start, end).join("")));
      position = end;
    }
    return [...parts, characters.slice(position).join("")];
  }

  function result(page, words, index) {
    const holds = (text) => words.some((word) => !page.name.includes(word) && fold(text).includes(word));
    const tag = !holds(page.description) && page.tags.find(holds);
    const heading = !holds(page.description) && !tag && page.headings.find(([text]) => holds(text));
    const detail = heading ? `§ ${heading[0]}` : [tag, page.description].filter(Boolean).join(" · ");
    const href = top + page.url + (heading ? `#${encodeURIComponent(heading[1])}` : "");
    return element("a", { href, role: "option", id: `page.result-${index}`, tabindex: "-1" },
      element("strong", {}, marked(page.title, words)),
      element("span", { class: "where" }, [KINDS[page.kind], !["kit", "flow", "run"].includes(page.kind) && page.where].filter(Boolean).join(" in ")),
      detail && element("p", {}, marked(detail, words, true)));
  }

  function choose(index) {
    [...results.children].forEach((link, each) => link.setAttribute("aria-selected", each === index));
    const chosen = results.children[index];
    if (chosen) input.setAttribute("aria-activedescendant", chosen.id);
    else input.removeAttribute("aria-activedescendant");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  function search() {
    if (!pages) return;
    const words = skillgraph.words(input.value);
    const hits = words.length ? pages.map((page) => [score(page, words), page]).filter(([value]) => value) : [];
    hits.sort((a, b) => b[0] - a[0]);
    results.replaceChildren(...hits.slice(0, MOST_RESULTS).map(([, page], index) => result(page, words, index)));
    input.setAttribute("aria-expanded", hits.length > 0);
    if (!words.length) status.textContent = "Names, descriptions, tags and headings. ↑ ↓ to choose, Enter to open.";
    else if (!hits.length) status.textContent = `Nothing matches “${input.value}”.`;
    else if (hits.length > MOST_RESULTS) status.textContent = `The best ${MOST_RESULTS} of ${hits.length} results`;
    else status.textContent = hits.length === 1 ? "1 result" : `${hits.length} results`;
    choose(0);
  }

  function onKey(event) {
    const links = [...results.children];
    const index = links.findIndex((link) => link.getAttribute("aria-selected") === "true");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !links.length) return;
    if (step) choose((index + step + links.length) % links.length);
    else if (event.key === "Enter") links[index].click();
    else return;
    event.preventDefault();
  }

  async function open() {
    if (!dialog) {
      input = element("input", {
        role: "combobox", placeholder: "Search", "aria-label": "Search", "aria-controls": "page.results",
        "aria-expanded": "false", autocomplete: "off", spellcheck: "false", input: search, keydown: onKey,
      });
      results = element("div", { class: "search-results", id: "page.results", role: "listbox", "aria-label": "Results" });
      status = element("p", { class: "search-status", role: "status" }, "Loading…");
      const closeOnLeaving = (event) => (event.target === dialog || event.target.closest("a")) && dialog.close();
      dialog = element("dialog", { class: "search", "aria-label": "Search", click: closeOnLeaving }, input, results, status);
      document.body.append(dialog);
    }
    if (!dialog.open) dialog.showModal();
    input.select();
    try {
      pages ??= (await skillgraph.load("assets/search-index.js")).map(prepare);
      search();
    } catch {
      status.textContent = "The search index could not be loaded.";
    }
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
