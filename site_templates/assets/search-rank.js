// The pages that answer a query, best first. site/search/ writes the files that this loads.
skillgraph.searchRank = (() => {
  const { split, shardOf } = skillgraph.searchWords;
  // Parts are what people look for. Any kind that is not listed counts in full.
  const KIND_WEIGHTS = { file: 0.55, flow: 0.7, run: 0.5, doc: 0.8, kit: 0.9, home: 0.6 };
  const INSIDE_A_NAME = 12;
  const MOST_FILES_A_PART = 3;
  let opened;

  async function read() {
    const { groups, shards, digits } = await skillgraph.load("assets/search-index.js");
    const ofEachGroup = (name) =>
      Promise.all(Array.from({ length: groups }, (_, group) => skillgraph.load(`assets/search/${group}/${name}.js`)));
    const grouped = (await ofEachGroup("pages")).map((rows) => rows.map(([title, kind, url, where, owner, fileName, fullNames]) => ({
      title, kind, url, where, owner, words: split(title),
      fullNames: fullNames.map((name) => split(name).join("")),
      // A name is the same however its words are joined, and with or without its plugin's prefix.
      names: (fileName ? [fileName, fileName.split("/").pop()] : [title, title.split(":").pop()]).map((name) => split(name).join("")),
    })));
    const pages = grouped.flat();
    const byUrl = new Map(pages.map((page) => [page.url, page]));
    for (const page of pages) page.owner = byUrl.get(page.owner);
    const values = Object.fromEntries([...digits].map((digit, value) => [digit, value]));
    return { pages, grouped, values, base: digits.length, shardsOf: (word) => ofEachGroup(shardOf(word, shards)) };
  }

  const open = () => (opened ??= read().catch((error) => {
    opened = undefined;
    throw error;
  }));

  // What one term is worth on each page that has it, and how rare it is.
  async function lookUp(term, { pages, grouped, values, base, shardsOf }) {
    const worth = new Map();
    const whole = new Set();
    const raise = (page, value) => value > (worth.get(page) ?? 0) && worth.set(page, value);
    (await shardsOf(term.word)).forEach((shard, group) => {
      const fields = shard.split(" ");
      for (let at = 0; at + 1 < fields.length; at += 2) {
        const fit = term.fit(fields[at]);
        const entries = fields[at + 1];
        for (let digit = 0; fit && digit < entries.length; digit += 3) {
          const page = grouped[group][values[entries[digit]] * base + values[entries[digit + 1]]];
          if (!page) continue; // A cache can hold files of two builds.
          raise(page, fit * values[entries[digit + 2]] * (KIND_WEIGHTS[page.kind] ?? 1));
          if (fit > 0.5) whole.add(page);
        }
      }
    });
    for (const page of pages) {
      const isInside = term.word.length > 3 ? page.names[0].includes(term.word) : term.isAlone && page.names[1].startsWith(term.word);
      if (isInside) raise(page, INSIDE_A_NAME * (KIND_WEIGHTS[page.kind] ?? 1));
    }
    const holders = whole.size || worth.size;
    // A part answers for its files, and so is never below them.
    for (const [page, value] of [...worth]) if (page.owner) raise(page.owner, value * 1.01);
    return { worth, rarity: Math.log(1 + (pages.length - holders + 0.5) / (holders + 0.5)) };
  }

  // 2 if the query is the page's name, and 1 if the name has all of its words. A file's name needs its ending.
  function nameRank(page, terms, joined) {
    if (page.names.includes(joined) || page.fullNames.includes(joined)) return 2;
    return !page.owner && terms.every((term) => page.words.some(term.fit)) ? 1 : 0;
  }

  async function rank(query, terms) {
    const index = await open();
    const found = await Promise.all(terms.map((term) => lookUp({ ...term, isAlone: terms.length === 1 }, index)));
    const allRarity = found.reduce((sum, { worth, rarity }) => sum + (worth.size ? rarity : 0), 0);
    const hits = new Map();
    for (const { worth, rarity } of found) {
      for (const [page, value] of worth) {
        if (!hits.has(page)) hits.set(page, { page, score: 0, share: 0 });
        hits.get(page).score += rarity * value;
        hits.get(page).share += rarity / allRarity;
      }
    }
    const joined = split(query).join("");
    for (const hit of hits.values()) {
      hit.score *= 0.5 + hit.share; // No word is required, but a page that has them all is ahead.
      hit.byName = nameRank(hit.page, terms, joined);
    }
    const files = new Map();
    return [...hits.values()]
      .sort((a, b) => b.byName - a.byName || b.score - a.score || a.page.title.length - b.page.title.length || (a.page.url < b.page.url ? -1 : 1))
      .map((hit) => hit.page)
      .filter(({ owner }) => !owner || files.set(owner, (files.get(owner) ?? 0) + 1).get(owner) <= MOST_FILES_A_PART);
  }

  return { open, rank };
})();
