// Which view an address means, and which view has a part. skillgraph/site/map/scripts.py writes the index.
"use strict";

skillgraph.MapAtlas = class {
  constructor(index, firstScope) {
    this.list = index.parts.map(([id, name, noun, kit, url, file]) => ({ id, name, noun, kit, url, file }));
    this.parts = new Map(this.list.map((part) => [part.id, part]));
    this.scopes = new Map(index.scopes.map((scope) => [scope.id, scope]));
    this.kits = new Map(index.scopes.filter((scope) => scope.kit).map((scope) => [scope.kit, scope]));
    this.groups = index.groups;
    this.firstScope = firstScope;
    // Parts that share a name, a type and a kit are told apart by the rest of their ids.
    for (const same of Map.groupBy(this.list, (part) => `${part.kit}\n${part.noun}\n${part.name}`).values()) {
      if (same.length > 1) for (const part of same) part.folder = part.id.slice(part.kit.length + 1);
    }
  }

  // An empty `show` or `prose` means the build's choice. So does anything that this build does not have.
  place({ view, show, prose }) {
    const [id, group] = view.split(".");
    const scope = this.scopes.get(id) ?? this.scopes.get(this.firstScope);
    const topic = Object.hasOwn(scope.tabs, show) ? show : scope.first;
    const tab = scope.tabs[topic];
    const withProse = prose ? prose === "1" : Boolean(tab?.prose);
    const series = tab?.series[Number(withProse)] ?? { connected: 0, views: [] };
    const number = series.views[Number(group)] ? Number(group) : 0;
    const members = this.#ids(series.views[number]);
    const isMain = number === 0 && members.length < series.connected;
    const file = members.length ? `${series.folder}.${number}.js` : "";
    return { scope, topic, withProse, series, number, members, isMain, file };
  }

  // The changes to a state that show a part with all around it, in the same topic if it is there. Else undefined.
  find(id, state, { anyTopic }) {
    const here = this.place(state);
    const home = this.kits.get(this.parts.get(id)?.kit);
    if (!home) return;
    if (here.members.includes(id) && !here.isMain) return {};
    const topics = anyTopic ? [here.topic, home.first, ...Object.keys(home.tabs)] : [here.topic];
    for (const show of topics.filter((topic) => home.tabs[topic])) {
      for (const scope of here.scope.kit ? [home] : [here.scope, home]) {
        const { series, isMain } = this.place({ ...state, view: scope.id, show });
        const number = series.views.findIndex((view, n) => !(isMain && n === 0) && this.#ids(view).includes(id));
        if (number >= 0) return { view: number ? `${scope.id}.${number}` : scope.id, show };
      }
    }
  }

  // The parts of a scope that are not among the ids that are drawn.
  undrawn(scope, drawn) {
    return this.list.filter((part) => (!scope.kit || part.kit === scope.kit) && !drawn.includes(part.id));
  }

  // What tells a part from others of its name, as seen from a kit.
  where(part, fromKit) {
    return [part.noun !== "skill" && part.noun, part.kit !== fromKit && this.kits.size > 1 && part.kit, part.folder]
      .filter(Boolean).join(" · ");
  }

  // A part's description, and the edges from and to it.
  async details(id) {
    const part = this.parts.get(id);
    return part && { ...part, ...(await skillgraph.load(`maps/parts/${part.file}.js`))[id] };
  }

  #ids(view) {
    return view?.[1].map((number) => this.list[number].id) ?? [];
  }
};
