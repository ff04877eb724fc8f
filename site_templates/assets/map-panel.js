// What the map says in words: of a part, of an arrow, and of the parts that it does not draw.
"use strict";

// `actions` has `choose(choice)`, `go(id)` and `showProse()`. `passes(source)` applies the filter and the switch.
skillgraph.mapPanel = (atlas, actions, passes) => {
  const { element, top } = skillgraph;
  const MOST_LISTED = 12, MOST_UNDRAWN = 500;
  const VERBS = {
    typically_follows: "comes after", typically_precedes: "comes before", requires: "needs",
    alternative: "points, for another need, to", related: "mentions",
  };
  const SOURCES = {
    explicit: "Set in frontmatter or settings", derived: "Stated in the text",
    backed: "Read from prose, well supported", heuristic: "Read from prose", weak: "A weak hint",
  };
  const NOTES = { heuristic: "less sure", weak: "a weak hint" };
  const { isProse } = skillgraph.MapStage;

  const button = (text, click, attributes = {}) => element("button", { type: "button", click, ...attributes }, text);
  const link = (url, text) => element("a", { href: top + url }, text);
  const more = (number, url) => number > 0 && element("li", {}, link(url, `and ${number.toLocaleString("en")} more`));
  const small = (text) => text && element("span", { class: "where" }, text);
  const heading = (text) => element("div", { class: "map-title" },
    element("h3", { class: "name" }, text), button("×", () => actions.choose({}), { "aria-label": "Close" }));
  // An edge's ends in the direction of its arrow.
  const ends = (source, kind, target) => (kind === "typically_follows" ? [target, source] : [source, target]);

  // Each neighbour once, in the build's order. One that has several ties stands where the map shows it.
  function neighbours(part, topic) {
    const ties = part.ties.map(([group, id, isOnward, sources]) => ({ group, id, isOnward, source: sources.find(passes) }))
      .filter((tie) => tie.source);
    const isOff = (tie) => atlas.groups[tie.group][1] !== topic;
    const doubt = (tie) => Object.keys(SOURCES).indexOf(tie.source);
    const best = Map.groupBy(ties.toSorted((a, b) => isOff(a) - isOff(b) || (isOff(a) ? 0 : doubt(a) - doubt(b))), (tie) => tie.id);
    const shown = ties.filter((tie) => best.get(tie.id)[0] === tie).sort((a, b) => isOff(a) - isOff(b));
    return [...Map.groupBy(shown, (tie) => tie.group)].flatMap(([group, rows]) => [
      element("h4", {}, atlas.groups[group][0]),
      element("ul", {}, rows.slice(0, MOST_LISTED).map(({ id, isOnward, source }) => {
        const [other, [from, to]] = [atlas.parts.get(id), isOnward ? [part.id, id] : [id, part.id]];
        const notes = [atlas.where(other, part.kit), NOTES[source]].filter(Boolean).join(" · ");
        return element("li", {},
          element("span", {}, button(other.name, () => actions.go(id)), " ", small(notes)),
          button("why", () => actions.choose({ from, to }), { class: "why", "aria-label": `Why ${other.name}` }));
      }), more(rows.length - MOST_LISTED, part.url)),
    ]);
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
      const { ties } = part;
      const hasHiddenProse = !place.withProse && ties.some(([, , , sources]) => isProse(sources[0]));
      const absence = ties.length ? "It has no arrow in this view." : "It is not on the map: it names no other part, and none names it.";
      return [
        heading(part.name),
        element("p", { class: "where" }, [part.noun, part.folder].filter(Boolean).join(" · "),
          atlas.kits.size > 1 && [" in ", link(atlas.kits.get(part.kit).url, part.kit)]),
        !isDrawn && element("p", {}, element("strong", {}, absence)),
        part.description && element("p", { class: "description" }, part.description),
        element("p", { class: "map-actions" }, link(part.url, "Open its page →"),
          isDrawn && place.isMain && button("Show all around it", () => actions.go(part.id))),
        ...neighbours(part, place.topic),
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

    gone: (id) => [heading("Not found"), element("p", {}, `This link is to “${id}”, which has been renamed or removed.`)],

    undrawn: (parts, scope) => [
      element("summary", {}, `Not in this view (${parts.length.toLocaleString("en")})`),
      element("ul", {},
        parts.slice(0, MOST_UNDRAWN).map((part) => element("li", {}, link(part.url, part.name), " ", small(atlas.where(part, scope.kit)))),
        more(parts.length - MOST_UNDRAWN, scope.catalogue)),
    ],
  };
};
