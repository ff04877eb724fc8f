// The passage of a page that best shows why it was found, with the query's words marked.
skillgraph.searchPassage = (() => {
  const { wordsIn } = skillgraph.searchWords;
  const LEAD_IN = 40;
  const LENGTH = 170;

  function matchesIn(text, terms) {
    const matches = [];
    for (const { word, start, end } of wordsIn(text)) {
      const term = terms.find((each) => each.fit(word));
      // One Chinese character matches the first of a pair.
      if (term) matches.push({ term, start, end: term.word.length === 1 ? start + 1 : end });
    }
    return matches;
  }

  // The stretch of a text with the most different terms. Those in the page's title are in view already.
  function bestStretch(text, terms, inTitle) {
    const folded = skillgraph.fold(text);
    const matches = terms.some((term) => folded.includes(term.word.slice(0, 3))) ? matchesIn(text, terms) : [];
    let best = { score: 0, start: 0 };
    matches.forEach(({ start }, index) => {
      const near = new Set(matches.slice(index, index + 40).filter(({ end }) => end <= start + LENGTH - LEAD_IN).map(({ term }) => term));
      const score = [...near].reduce((sum, term) => sum + (inTitle.has(term) ? 0.3 : 1), 0);
      if (score > best.score) best = { score, start };
    });
    return best;
  }

  function excerpt(text, at) {
    const space = text.indexOf(" ", at - LEAD_IN);
    const start = at <= LEAD_IN ? 0 : space >= 0 && space < at ? space + 1 : at - LEAD_IN / 4;
    return (start ? "…" : "") + text.slice(start, start + 2 * LENGTH);
  }

  return {
    // Text and `mark` elements.
    marked(text, terms) {
      const ranges = [];
      for (const { start, end } of matchesIn(text, terms)) {
        if (ranges.at(-1)?.end >= start) ranges.at(-1).end = end;
        else ranges.push({ start, end });
      }
      return [
        ...ranges.flatMap(({ start, end }, index) =>
          [text.slice(ranges[index - 1]?.end ?? 0, start), skillgraph.element("mark", {}, text.slice(start, end))]),
        text.slice(ranges.at(-1)?.end ?? 0),
      ];
    },

    // The description, unless a passage of the body shows more of the query.
    async passageOf(page, terms) {
      const [, [about, sections]] = await skillgraph.load(decodeURIComponent(page.url).replace(/\.html$/, ".search.js"));
      const inTitle = new Set(matchesIn(page.title, terms).map(({ term }) => term));
      let best = { score: 0, text: about[0] ?? sections.find(([, , text]) => text)?.[2].split("\n")[0] ?? "", start: 0 };
      const consider = (text, place, toBeat) => {
        const stretch = bestStretch(text, terms, inTitle);
        if (stretch.score > toBeat) best = { ...stretch, text, ...place };
      };
      about.forEach((text, index) => consider(text, {}, index && best.score + 0.9));
      const least = best.score + 0.9;
      const most = terms.length - 0.7 * inTitle.size - 0.01;
      for (const [anchor, heading, text] of inTitle.size < terms.length ? sections : []) {
        const lines = text.split("\n");
        consider(heading, { anchor, heading, text: lines[0], start: 0 }, Math.max(least, best.score));
        for (const line of lines) if (best.score < most) consider(line, { anchor, heading }, Math.max(least, best.score));
      }
      return { anchor: best.anchor, heading: best.heading, text: excerpt(best.text, best.start) };
    },
  };
})();
