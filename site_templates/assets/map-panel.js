// What the map says in words: of a part, of an arrow, and of the parts that it does not draw.
"use strict";

// `actions` has `choose(choice)`, `go(id)` and `showProse()`. `passes(source)` applies the filter and the switch.
skillgraph.mapPanel = (atlas, actions, passes) => {
  const { element, top } = skillgraph;
  const MOST_LISTED = 12, MOST_UNCONNECTED = 40;
  const VERBS = {
    typically_follows: "comes after", typically_precedes: "comes before", requires: "needs",
    alternative: "points, for another need, to", related: "mentions",
  };
  const SOURCES = { explicit: "Set in frontmatter or settings", derived: "Stated in the text", heuristic: "Read from prose" };
  // Each list's topic, and the kind of edge that it takes from the part and to the part.
  const LISTS = [
    ["Before it", "order", "typically_follows", "typically_precedes"],
    ["After it", "order", "typically_precedes", "typically_follows"],
    ["It needs", "needs", "requires", null],
    ["Needed by", "needs", null, "requires"],
    ["For another need", "mentions", "alternative", null],
    ["Offered in place of", "mentions", null, "alternative"],
    ["It mentions", "mentions", "related", null],
    ["Mentioned by", "mentions", null, "related"],
  ];

  const button = (text, click, attributes = {}) => element("button", { type: "button", click, ...attributes }, text);
  const link = (url, text) => element("a", { href: top + url }, text);
  const more = (number, url) => number > 0 && element("li", {}, link(url, `and ${number.toLocaleString("en")} more`));
  const small = (text) => text && element("span", { class: "where" }, text);
  const heading = (text) => element("div", { class: "map-title" },
    element("h3", { class: "name" }, text), button("×", () => actions.choose({}), { "aria-label": "Close" }));
  // An edge's ends in the direction of its arrow.
  const ends = (source, kind, target) => (kind === "typically_follows" ? [target, source] : [source, target]);

  function neighbours(part, [title, , outward, inward]) {
    const ties = [
      ...part.out.filter((tie) => tie.kind === outward).map((tie) => [tie, ends(part.id, tie.kind, tie.other)]),
      ...part.in.filter((tie) => tie.kind === inward).map((tie) => [tie, ends(tie.other, tie.kind, part.id)]),
    ].filter(([tie]) => tie.sources.some(passes));
    const isProse = ([tie]) => tie.sources.find(passes) === "heuristic";
    const rows = [...Map.groupBy(ties.sort((a, b) => isProse(a) - isProse(b)), ([tie]) => tie.other)];
    return rows.length ? [
      element("h4", {}, title),
      element("ul", {}, rows.slice(0, MOST_LISTED).map(([id, [first]]) => {
        const [other, [from, to]] = [atlas.parts.get(id), first[1]];
        const notes = [atlas.where(other, part.kit), isProse(first) && "from prose"].filter(Boolean).join(" · ");
        return element("li", {},
          element("span", {}, button(other.name, () => actions.go(id)), " ", small(notes)),
          button("why", () => actions.choose({ from, to }), { class: "why", "aria-label": `Why ${other.name}` }));
      }), more(rows.length - MOST_LISTED, part.url)),
    ] : [];
  }

  const evidence = (part, tie, other) => [...Map.groupBy(tie.places, ([source]) => source)]
    .filter(([source]) => passes(source))
    .flatMap(([source, places], index, all) => [
      element("p", { class: "claim" }, `${part.name} ${VERBS[tie.kind]} ${other.name} `, element("span", { class: "badge" }, SOURCES[source])),
      ...places.map(([, quote, place, url]) => element("span", { class: "evidence" },
        element("q", {}, quote), element(url ? "a" : "span", { class: "place", ...(url && { href: url }) }, place))),
      index === all.length - 1 && tie.more > 0 && element("ul", {}, more(tie.more, part.url)),
    ]);

  return {
    part(part, place, isDrawn) {
      const ties = [...part.out, ...part.in];
      const hasHiddenProse = !place.withProse && ties.some((tie) => tie.sources[0] === "heuristic");
      const lists = LISTS.toSorted((a, b) => (b[1] === place.topic) - (a[1] === place.topic));
      const absence = ties.length ? "It has no arrow in this view." : "It is not on the map: it names no other part, and none names it.";
      return [
        heading(part.name),
        element("p", { class: "where" }, [part.noun, part.folder].filter(Boolean).join(" · "),
          atlas.kits.size > 1 && [" in ", link(atlas.kits.get(part.kit).url, part.kit)]),
        !isDrawn && element("p", {}, element("strong", {}, absence)),
        part.description && element("p", { class: "description" }, part.description),
        element("p", { class: "map-actions" }, link(part.url, "Open its page →"),
          isDrawn && place.isMain && button("Show all around it", () => actions.go(part.id))),
        ...lists.flatMap((list) => neighbours(part, list)),
        hasHiddenProse && element("p", { class: "map-actions" }, button("Show what its prose adds", actions.showProse)),
      ];
    },

    // All that either part says in the arrow's direction, the topic's own kinds first.
    arrow(from, to, kinds) {
      const said = [[from, to], [to, from]].flatMap(([part, other]) => part.out
        .filter((tie) => tie.other === other.id && ends(part.id, tie.kind, other.id)[0] === from.id)
        .map((tie) => [part, tie, other]));
      said.sort((a, b) => kinds.includes(b[1].kind) - kinds.includes(a[1].kind));
      const shown = said.flatMap((each) => evidence(...each));
      return [
        heading(`${from.name} → ${to.name}`),
        ...(shown.length ? shown : [element("p", {}, "With these filters, nothing joins them.")]),
        element("p", { class: "map-actions" }, [from, to].map((part) => button(`Go to ${part.name}`, () => actions.go(part.id)))),
      ];
    },

    unknown: (typed) => [heading("Not found"), element("p", {}, `Nothing is called “${typed}”.`)],

    unconnected: (parts, scope) => [
      element("summary", {}, `Not in this view (${parts.length.toLocaleString("en")})`),
      element("ul", {},
        parts.slice(0, MOST_UNCONNECTED).map((part) => element("li", {}, link(part.url, part.name), " ", small(atlas.where(part, scope.kit)))),
        more(parts.length - MOST_UNCONNECTED, scope.kit ? `${scope.url}#page.skills` : scope.url)),
    ],
  };
};
