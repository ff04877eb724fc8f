// What the panel beside the map says. Each function gives the panel's children.
skillgraph.mapPanel = (() => {
  const { element, top } = skillgraph;
  const VERBS = { typically_follows: "typically follows", typically_precedes: "typically precedes", related: "mentions" };
  const ABSENCES = {
    declared: "No skill is said to come before or after these.",
    mentions: "These name no other skill, and no skill names them.",
  };
  const more = (number) => number > 0 && element("li", { class: "muted" }, `and ${number.toLocaleString("en")} more`);
  const kitNote = (kit, isNeeded) => (isNeeded ? [" ", element("span", { class: "where" }, kit)] : []);
  const heading = (name, kit) => [element("h3", { class: "name" }, name), kit && element("p", { class: "where" }, kit)];
  const pageLink = (url) => element("p", {}, element("a", { href: top + url }, "Open its page →"));

  return {
    rest(view) {
      const hint = view.boxes[0]?.opens
        ? "Click a group to open it, or an arrow to see what joins two."
        : "Click a skill to see what comes before and after it, or an arrow to see the sentence behind it.";
      const hasSeveralKits = new Set(view.unconnected.map((skill) => skill.kit)).size > 1;
      return [
        view.boxes.length > 0 && element("p", { class: "muted" }, `${hint} Drag to pan; Ctrl and scroll, or pinch, to zoom.`),
        view.unconnectedCount > 0 && element("h3", {}, `Not on the map (${view.unconnectedCount})`),
        view.unconnectedCount > 0 && element("p", { class: "where" }, ABSENCES[view.mode]),
        view.unconnectedCount > 0 && element("ul", {},
          view.unconnected.map((skill) =>
            element("li", {}, element("a", { href: top + skill.url }, skill.name), kitNote(skill.kit, hasSeveralKits))),
          more(view.unconnectedCount - view.unconnected.length)),
      ];
    },

    // `passes` tells whether an edge's sorts get through the filters, and `go` jumps to a skill.
    skill(box, passes, go) {
      const list = (title, neighbours, unlisted = 0) => neighbours.length ? [
        element("h3", {}, title),
        element("ul", {}, neighbours.map(([id, name, kit]) =>
          element("li", {}, element("button", { type: "button", click: () => go(id) }, name), kitNote(kit, kit !== box.kit))),
          more(unlisted)),
      ] : [];
      const side = (name, declared, loose) => {
        const shown = box[name].filter(([, , , sorts]) => passes(sorts));
        const isDeclared = ([, , , sorts]) => sorts.some(([kind]) => kind !== "related");
        const lists = [[declared, shown.filter(isDeclared)], [loose, shown.filter((each) => !isDeclared(each))]];
        const last = lists.findLast(([, neighbours]) => neighbours.length);
        return lists.flatMap((each) => list(...each, each === last ? box[`${name}Count`] - box[name].length : 0));
      };
      return [
        ...heading(box.name, box.kit),
        box.description && element("p", {}, box.description),
        pageLink(box.url),
        ...side("before", "Before it", "Mentioned by"),
        ...side("after", "After it", "Mentions"),
      ];
    },

    unconnected: ([, name, kit, url]) => [
      ...heading(name, kit),
      element("p", {}, "It is not on the map, as no arrow of this kind leads to or from it."),
      pageLink(url),
    ],

    arrow: (arrow, nameOf) => [
      ...heading(`${nameOf(arrow.from)} → ${nameOf(arrow.to)}`),
      ...arrow.edges.flatMap((edge) => [
        element("div", {}, `${edge.source} ${VERBS[edge.kind]} ${edge.target} `, element("span", { class: "badge" }, edge.confidence)),
        element("span", { class: "evidence" },
          element("q", {}, edge.quote),
          element(edge.url ? "a" : "span", { class: "place", ...(edge.url && { href: edge.url }) }, edge.place)),
      ]),
      arrow.count > arrow.edges.length && element("ul", {}, more(arrow.count - arrow.edges.length)),
    ],

    note: (text) => [element("p", {}, text)],
  };
})();
