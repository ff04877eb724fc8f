// The map. All that a reader can change is in the address, after the #, and is drawn from there.
"use strict";

(async () => {
  const { top, MapAtlas, MapStage, Viewport } = skillgraph;
  const map = document.querySelector(".map");
  const [side, panel, kits, groups, filters, proseSwitch, fault, rest] =
    ["side", "panel", "kit", "group", "filters", "prose", "fault", "rest"].map((name) => map.querySelector(`.map-${name}`));
  const tabs = [...map.querySelectorAll(".map-tabs button")];
  const says = (name) => map.querySelector(`[data-says=${name}]`);
  const index = await skillgraph.load("maps/index.js").catch(() => void (fault.hidden = false));
  if (!index) return;

  const NO_CHOICE = { skill: "", from: "", to: "" };
  const opening = { view: map.dataset.view, show: "", prose: "", hide: "", ...NO_CHOICE, centre: "", full: "", section: "" };
  const atlas = new MapAtlas(index, opening.view);
  let state = opening, place = atlas.place(state), saving, requests = 0, lastMenu, lastFocused;

  const stage = new MapStage(map.querySelector(".map-stage"), () => {
    state = { ...state, centre: stage.viewport.centre.map((number, n) => number.toFixed(n === 2 ? 2 : 0)).join(",") };
    clearTimeout(saving);
    saving = setTimeout(save, 200);
  });
  const passes = (source) => (MapStage.isProse(source) ? place.withProse : !state.hide.split(",").includes(source));
  const words = skillgraph.mapPanel(atlas, { choose, go, showProse: () => showProse(true, true) }, passes);

  function save(method = "replaceState") {
    clearTimeout(saving);
    const changed = new URLSearchParams(Object.entries(state).filter(([name, value]) => value !== opening[name]));
    const isPlain = state.section && changed.size === 1;
    const hash = isPlain ? encodeURI(state.section) : String(changed).replace(/%2F/g, "/").replace(/%2C/g, ",");
    history[method]("map", "", hash ? `#${hash}` : location.href.split("#")[0]);
  }

  async function restore() {
    const isMaps = location.hash.includes("="), isBack = Boolean(stage.view);
    const anchor = isMaps ? "" : document.querySelector(":target")?.id ?? "";
    lastMenu = null;
    // A link within the page keeps the view. The map has marked every entry of the history that it has seen.
    if (isBack && location.hash && !isMaps && !history.state) {
      state = { ...state, section: new URLSearchParams(`a=${location.hash.slice(1).replaceAll("+", "%2B")}`).get("a") };
      return void (saving = setTimeout(save)); // After the browser has gone to the anchor.
    }
    const given = new URLSearchParams(isMaps ? location.hash.slice(1) : { section: anchor });
    const next = Object.fromEntries(Object.entries(opening).map(([name, value]) => [name, given.get(name) ?? value]));
    // The link may be older than this build's views.
    const moved = !atlas.place(next).members.includes(next.skill) && atlas.find(next.skill, next, { anyTopic: !next.show });
    const focused = lastFocused;
    history.replaceState("map", "");
    await draw(moved ? { ...next, ...moved, centre: "" } : next, { reframe: true });
    // Going back, the browser takes the focus away a moment later.
    setTimeout(() => {
      if (!isBack || !focused || document.activeElement !== document.body) return;
      (focused.isConnected ? focused : stage.element).focus({ preventScroll: true });
    });
    if (isMaps && next.section) document.getElementById(next.section)?.scrollIntoView();
    else if (isMaps) bringIntoView();
  }

  // Going through a `menu` with the arrow keys is one step of the history.
  async function change(changes, menu) {
    const next = { ...state, section: "", ...changes };
    if (atlas.place(next).file !== place.file) next.centre = "";
    const isStep = Object.entries(changes).some(([name, value]) => name !== "hide" && value && value !== state[name]);
    if (!(await draw(next))) return;
    save(isStep && !(menu && menu === lastMenu) ? "pushState" : "replaceState");
    lastMenu = menu;
  }

  async function choose(choice, menu) {
    await change({ ...NO_CHOICE, ...choice }, menu);
    if (choice.skill || choice.from) bringIntoView();
  }

  function go(id) {
    return choose({ skill: id, ...atlas.find(id, state, { anyTopic: true }) });
  }

  // Groups differ from one topic to another, and with prose, so the chosen part is looked for again.
  function turn(changes, anyTopic = false) {
    const next = { ...state, view: place.scope.id, show: place.topic ?? "", from: "", to: "", ...changes };
    return change({ ...next, ...atlas.find(state.skill, next, { anyTopic }) });
  }
  const showProse = (on, anyTopic) => turn({ prose: on ? "1" : "0" }, anyTopic);

  // Nothing changes until all that the new state needs has come. Tells whether it did.
  async function draw(next, { reframe = false } = {}) {
    const request = ++requests, nextPlace = atlas.place(next);
    const loaded = await Promise.all([
      nextPlace.file ? skillgraph.load(nextPlace.file) : MapStage.NO_VIEW,
      ...[next.skill, next.from, next.to].map((id) => atlas.details(id)),
    ]).catch(() => null);
    if (request !== requests) return false;
    fault.hidden = Boolean(loaded);
    if (!loaded) {
      if (stage.view) showControls();
      fault.scrollIntoView({ block: "nearest" });
      return false;
    }
    const [view, part, from, to] = loaded, hadPanel = !side.hidden;
    const gone = [next.skill, next.from, next.to].find((id) => id && !atlas.parts.has(id));
    fillWindow(Boolean(next.full));
    const isNewPicture = view !== stage.view || Boolean(!stage.isNarrow && stage.element.querySelector(".column"));
    // The map takes its true height only now, which must not push away what a link below it opened on.
    const { bottom } = map.getBoundingClientRect(), isPassed = !stage.view && scrollY > 0 && bottom < innerHeight;
    [state, place] = [next, nextPlace];
    if (isNewPicture) stage.show(view);
    showControls();
    showCaption();
    const kinds = tabs.find((tab) => tab.value === place.topic)?.dataset.kinds.split(" ") ?? [];
    say(gone ? words.gone(gone) : part ? words.part(part, place, view.boxes.includes(part.id)) : from && to ? words.arrow(from, to, kinds) : []);
    stage.highlight(state, passes, place.topic !== "mentions");
    if (reframe || isNewPicture || stage.isNarrow || (hadPanel && side.hidden && !state.centre)) stage.frame(state.centre);
    stage.revealChoice();
    if (isPassed) scrollBy(0, map.getBoundingClientRect().bottom - bottom);
    return true;
  }

  function say(children) {
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...children.filter(Boolean));
    side.hidden = !children.length;
    panel.scrollTop = 0;
    if (hadFocus) (side.hidden ? stage.lastChosen ?? stage.element : panel).focus({ preventScroll: true });
  }

  function showControls() {
    const { scope, series } = place, [declared, withProse] = scope.tabs[place.topic]?.series ?? [];
    for (const tab of tabs) {
      tab.setAttribute("aria-pressed", tab.value === place.topic);
      tab.disabled = !scope.tabs[tab.value];
    }
    kits.value = scope.id;
    groups.hidden = series.views.length < 2;
    groups.replaceChildren(...series.views.map(([title, members], n) => new Option(n ? `${title} (${members.length})` : "Main parts", n)));
    groups.value = place.number;
    proseSwitch.checked = place.withProse;
    proseSwitch.disabled = !place.withProse && declared?.folder === withProse?.folder;
    for (const input of filters.querySelectorAll("input")) input.checked = passes(input.value);
    filters.classList.toggle("active", Boolean(filters.querySelector("input:not(:checked)")));
  }

  function showCaption() {
    const { scope, series, members, isMain } = place, { svg, arrows } = stage.view;
    const sources = new Set(arrows.map((arrow) => arrow.sources.find(passes)));
    const spares = arrows.filter((arrow) => arrow.spare).length;
    for (const item of map.querySelectorAll("[data-source]")) item.hidden = !sources.has(item.dataset.source);
    says("meaning").textContent = svg && tabs.find((tab) => tab.value === place.topic).dataset.meaning;
    says("prose").hidden = ![...sources].some((source) => source && MapStage.isProse(source));
    says("extent").textContent = !isMain ? "" :
      `These are the main ${members.length} of ${series.connected.toLocaleString("en")} connected parts: the menu has the rest.`;
    says("hint").textContent = svg && (spares ? "Choose a part to see all its arrows." : "Choose a part or an arrow for more.");
    says("only-prose").hidden = !place.topic;
    says("nothing").hidden = Boolean(place.topic);
    says("nothing").textContent = `No part of ${scope.kit} names another, and none is named.`;
    map.querySelector(".map-empty").hidden = Boolean(svg);
    Object.assign(map.querySelector(".map-page"),
      { hidden: !scope.kit || scope.id === opening.view, href: top + scope.url, textContent: `Open the page of ${scope.kit} →` });
    const undrawn = atlas.undrawn(scope, stage.view.boxes);
    rest.replaceChildren(...words.undrawn(undrawn, scope));
    rest.hidden = !undrawn.length;
  }

  // Scroll no further than is needed to see the choice, what is near it, and the panel.
  function bringIntoView() {
    if (side.hidden) return map.scrollIntoView();
    const lit = [...stage.element.querySelectorAll(".box.lit")].map((box) => box.getBoundingClientRect());
    if (!lit.length) return panel.scrollIntoView({ block: "nearest" });
    // On a narrow screen the panel rises over the foot of the window.
    const isSheet = getComputedStyle(side).position === "sticky";
    const first = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    const last = innerHeight - 16 - (isSheet ? side.offsetHeight : 0);
    const middle = stage.chosen?.getBoundingClientRect() ?? lit[0], room = last - first - middle.height;
    const reach = stage.isNarrow ? room : room / 2;
    const panelEnd = isSheet ? -Infinity : side.getBoundingClientRect().top + panel.offsetHeight;
    const start = Math.max(middle.top - reach, Math.min(...lit.map((box) => box.top)));
    const end = Math.min(middle.bottom + reach, Math.max(panelEnd, ...lit.map((box) => box.bottom)));
    scrollBy(0, Math.min(start - first, Math.max(0, end - last)));
  }

  function fillWindow(on) {
    if (on === map.classList.contains("expanded")) return;
    map.querySelector("[data-expand]").setAttribute("aria-pressed", map.classList.toggle("expanded", on));
    // What the map covers must take no focus.
    for (let inner = map; inner !== document.body; inner = inner.parentElement) {
      for (const other of inner.parentElement.children) if (other !== inner && !other.matches("dialog")) other.inert = on;
    }
  }
  const expand = (on) => draw({ ...state, centre: "", full: on ? "1" : "" }, { reframe: true }).then(() => save());

  stage.element.addEventListener("click", async (event) => {
    if (!stage.view) return;
    const { id, arrow } = stage.at(event.target);
    const kit = atlas.kits.get(event.target.closest(".group text")?.textContent);
    // With a modifier, or a second time, a click on a part follows its link.
    if (id && (event.ctrlKey || event.metaKey || event.shiftKey || id === state.skill)) return;
    event.preventDefault();
    if (kit) await choose({ view: kit.id });
    else if (id && !place.members.includes(id)) await go(id);
    else await choose(id ? { skill: id } : arrow ? { from: arrow.from, to: arrow.to } : {});
    if (id && Viewport.isByKey(event)) panel.focus({ preventScroll: true }); // The next stop is what it says.
  });
  // The first click of two opens the panel and may move the picture, so the second can land anywhere.
  let firstClicked;
  map.addEventListener("click", (event) => {
    if (event.detail === 1) firstClicked = event.target.closest("a.box");
    if (event.detail !== 2 || !firstClicked) return;
    event.preventDefault();
    event.stopPropagation();
    location.assign(firstClicked.getAttribute("href"));
  }, true);
  // On the window, because not every browser gives the focus to a button that is clicked.
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !(event.target === document.body || map.contains(event.target))) return;
    if (filters.open) filters.open = false;
    else if (!side.hidden) choose({});
    else if (map.classList.contains("expanded")) expand(false);
  });
  addEventListener("click", (event) => filters.contains(event.target) || (filters.open = false));

  for (const button of map.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      if (!stage.view?.svg) return;
      if (button.dataset.zoom === "fit") stage.viewport.fit();
      stage.viewport.zoom({ in: 1.25, out: 0.8, fit: 1 }[button.dataset.zoom]);
    });
  }
  for (const tab of tabs) tab.addEventListener("click", () => turn({ show: tab.value }));
  map.querySelector("[data-expand]").addEventListener("click", () => expand(!map.classList.contains("expanded")));
  map.querySelector("[data-show-prose]").addEventListener("click", () => showProse(true));
  proseSwitch.addEventListener("change", () => showProse(proseSwitch.checked));
  filters.addEventListener("change", () =>
    change({ hide: [...filters.querySelectorAll("input:not(:checked)")].map((input) => input.value).join(",") }));
  groups.addEventListener("change", () => choose({ view: place.scope.id + (groups.selectedIndex ? `.${groups.value}` : "") }, groups));
  kits.addEventListener("change", () => choose({ view: kits.value }, kits));
  for (const menu of [kits, groups]) for (const type of ["blur", "pointerdown"]) menu.addEventListener(type, () => (lastMenu = null));
  addEventListener("focusin", (event) => (lastFocused = map.contains(event.target) ? event.target : null));
  const listed = index.scopes.filter((scope) => scope.offered || scope.id === opening.view);
  const options = (scopes) => scopes.map((scope) => new Option(scope.kit ?? `All ${map.dataset.kitNoun}s`, scope.id));
  const empty = options(listed.filter((scope) => !scope.first));
  kits.hidden = listed.filter((scope) => scope.kit).length < 2;
  kits.append(...options(listed.filter((scope) => scope.first)));
  if (empty.length) kits.append(skillgraph.element("optgroup", { label: "With no connections" }, empty));

  const isNear = (id) => stage.view?.boxes.includes(id) || atlas.parts.get(id).kit === place.scope.kit;
  skillgraph.mapJump(map.querySelector(".map-jump"), atlas, map.dataset.kitNoun, isNear, async (found, typed) => {
    if (found) return found.scope ? choose({ view: found.scope.id }) : go(found.id);
    await choose({});
    say(words.unknown(typed));
    bringIntoView();
  });

  let width = map.clientWidth;
  addEventListener("resize", () => {
    if (stage.view && map.clientWidth !== width) draw(state, { reframe: true });
    width = map.clientWidth;
  });
  addEventListener("popstate", restore);
  await restore();
  map.classList.toggle("ready", Boolean(stage.view));
})();
