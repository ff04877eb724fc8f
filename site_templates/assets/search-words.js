// The words of a query or a passage, cut as site/search.py cuts those of a page.
skillgraph.searchWords = (() => {
  const UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff";
  const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
  const WORD = new RegExp(`[${UNSPACED}]+|[cf](?:\\+\\+|#)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "giu");
  const MOST_TERMS = 16;
  const FILLERS = new Set(`a about after an and any are as at be before but by can could did do does for from get has
    have how i if in into is it its me my need of on or our please s should so some t that the their them then there
    these this to up us want was we what when where which who why will with would you your`.split(/\s+/));
  // Each step takes off at most one ending. What is left need not be a word, only the same for all its forms.
  const ENDINGS = [
    [/(?<![su])s$/, ""],
    [/(?:ing|ed|ly|ment|ness)$/, ""],
    [/ification$/, "ify"],
    [/(?<=...[ai]t|...s|..ct|..pt|..ut|..rt|..let)(?:ion|or)$|(?<=...)er$/, ""],
    [/(?<=....)(?:ate?|ability|able)$/, ""],
    [/(?<=...[iy])z(?=e?$)/, "s"],
    [/ie?$|y$|e$/, ""],
    [/([b-df-hj-np-tv-z])\1$/, "$1"],
  ];

  const isUnspaced = (word) => STARTS_UNSPACED.test(word);

  const stem = (word) => ENDINGS.reduce((before, [ending, replacement]) => {
    const after = before.replace(ending, replacement);
    return after.length < 3 ? before : after;
  }, word);

  // Each word with its place in the text. In unspaced text, each pair of neighbours is a word.
  function* wordsIn(text) {
    for (const { 0: written, index } of text.matchAll(WORD)) {
      if (!isUnspaced(written)) {
        const word = /^[ -~]*$/.test(written) ? written.toLowerCase() : skillgraph.fold(written);
        if (word) yield { word, start: index, end: index + written.length };
        continue;
      }
      const characters = [...written.matchAll(/\P{M}\p{M}*/gu)];
      for (const [number, { 0: first, index: at }] of characters.entries()) {
        const pair = first + (characters[number + 1]?.[0] ?? "");
        yield { word: skillgraph.fold(pair), start: index + at, end: index + at + pair.length, isTail: number > 0 && pair === first };
      }
    }
  }

  // One word of a query. `fit` says how well a word of a page answers to it, from 0 to 1.
  function term(word, isBeingTyped) {
    const root = isUnspaced(word) ? word : stem(word);
    const start = root.slice(0, Math.max(2, root.length - 1)); // All that fit start so, which saves stemming the rest.
    const asPrefix = isUnspaced(word) ? 1 : word.length >= (isBeingTyped ? 2 : 4) ? 0.5 : 0;
    const fit = (other) => {
      if (!other.startsWith(start)) return 0;
      if (other === word) return 1;
      if (!isUnspaced(word) && stem(other) === root) return 0.85;
      return other.startsWith(word) ? asPrefix : 0;
    };
    return { word, fit };
  }

  const split = (text) => [...wordsIn(text.normalize("NFKC"))].filter((each) => !each.isTail).map((each) => each.word);

  return {
    wordsIn,
    split,

    // Words such as "the" are left out, unless they are all there is.
    termsOf(query) {
      const all = split(query);
      const telling = all.filter((word) => !FILLERS.has(word));
      return [...new Set(telling.length ? telling : all)].slice(0, MOST_TERMS)
        .map((word) => term(word, word === all.at(-1) && !/\s$/.test(query)));
    },

    shardOf(word, shards) {
      const [first, second] = [...word].map((character) => character.codePointAt(0));
      return (first * 37 + (isUnspaced(word) ? 0 : second ?? 0)) % shards;
    },
  };
})();
