// The workflow map. All that a reader can change is in the address, after the #, and is drawn from there.
(async () => {
  const { element, words, top, mapPanel } = skillgraph;
  const map = document.querySelector(".map");
  const [stage, panel, jump, kits, mentions, filters] = ["stage", "panel", "jump", "kit", "mentions", "filters"]
    .map((name) => map.querySelector(`.map-${name}`));
  const opening = { view: map.dataset.view, mentions: map.dataset.mentions, hide: "", skill: "", from: "", to: "", at: "" };
  const index = await skillgraph.load("maps/index.js");
  const skills = new Map(index.skills.map((row) => [row[0], row]));
  let state, view, saving, requests = 0;

  const viewport = new skillgraph.Viewport(stage, () => {
    state.at = [viewport.x.toFixed(0), viewport.y.toFixed(0), viewport.scale.toFixed(2)].join(",");
    clearTimeout(saving);
    saving = setTimeout(save, 200);
  });
  const mode = () => (state.mentions === "1" ? "mentions" : "declared");
  const passes = (sorts) => sorts.some((sort) => !sort.some((word) => state.hide.split(",").includes(word)));
  const say = (children) => {
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...children.filter(Boolean));
    if (hadFocus) panel.focus({ preventScroll: true });
    panel.scrollTop = 0;
  };

  function save(method = "replaceState") {
    const changed = new URLSearchParams(Object.entries(state).filter(([name, value]) => value !== opening[name]));
    const hash = String(changed).replace(/%2F/g, "/").replace(/%2C/g, ",");
    history[method](null, "", hash ? `#${hash}` : location.href.split("#")[0]);
  }

  function restore() {
    // A plain anchor belongs to the page, not to the map.
    if (state && location.hash && !location.hash.includes("=")) return;
    const given = new URLSearchParams(location.hash.slice(1));
    state = Object.fromEntries(Object.entries(opening).map(([name, value]) => [name, given.get(name) ?? value]));
    return draw(true);
  }

  function change(changes) {
    const isNewPicture = ["view", "mentions"].some((name) => name in changes && changes[name] !== state[name]);
    const isNewChoice = ["skill", "from", "to"].some((name) => changes[name] && changes[name] !== state[name]);
    Object.assign(state, isNewPicture && { at: "", from: "", to: "" }, changes);
    save(isNewPicture || isNewChoice ? "pushState" : "replaceState");
    return draw(false);
  }

  const choose = (choice) => change({ skill: "", from: "", to: "", ...choice });
  const open = (id) => choose({ view: id });
  const homeOf = (id) => skills.get(id)?.[mode() === "mentions" ? 5 : 4];

  async function go(id) {
    const isHere = view.boxes.some((box) => box.id === id && !box.guest);
    await choose({ skill: id, view: (!isHere && homeOf(id)) || state.view });
    revealChoice();
    if (stage.querySelector(".chosen")) map.querySelector(".map-frame").scrollIntoView({ block: "nearest" });
    keepChoiceClear();
  }

  function revealChoice() {
    const lit = [...stage.querySelectorAll(".box.lit")];
    if (!lit.length) return;
    viewport.revealAll(lit);
    viewport.reveal(stage.querySelector(".chosen") ?? lit[0]);
  }

  // On a narrow screen the panel rises over the foot of the window, and must not cover what it describes.
  function keepChoiceClear() {
    const [box, sheet] = [stage.querySelector(".chosen"), panel].map((part) => part?.getBoundingClientRect());
    if (box && getComputedStyle(panel).position === "sticky") scrollBy(0, Math.max(0, box.bottom + 64 - sheet.top));
  }

  function expand(on) {
    map.querySelector("[data-expand]").setAttribute("aria-pressed", map.classList.toggle("expanded", on));
    state.at = "";
    save();
    if (view.svg) viewport.show(stage.firstElementChild);
    revealChoice();
  }

  async function draw(isRestoring) {
    const request = ++requests;
    // Only a view that this build has is asked for: an old or mistyped address opens the first one.
    if (!index.views[mode()].includes(state.view)) state.view = opening.view;
    const loaded = await skillgraph.load(`maps/${mode()}/${state.view}.js`);
    if (request !== requests) return;
    const isNewPicture = loaded !== view;
    if (isNewPicture) showPicture(loaded);
    mentions.checked = map.classList.toggle("shows-mentions", state.mentions === "1");
    for (const input of filters.querySelectorAll("input")) input.checked = !state.hide.split(",").includes(input.value);
    filters.classList.toggle("active", state.hide !== "");
    highlight();
    const at = state.at.split(",").map(Number);
    if (!view.svg || !(isRestoring || isNewPicture)) return;
    if (at.length === 3 && at.every(Number.isFinite) && at[2] > 0) viewport.place(...at);
    else {
      if (!isNewPicture) viewport.show(stage.firstElementChild);
      revealChoice();
    }
  }

  function showPicture(loaded) {
    const hadFocus = stage.contains(document.activeElement);
    view = loaded;
    stage.innerHTML = view.svg; // Made and escaped by the build.
    stage.hidden = !view.svg;
    map.querySelector(".map-zoom").hidden = !view.svg && !map.classList.contains("expanded");
    map.querySelector(".map-empty").hidden = Boolean(view.svg);
    map.querySelector("[data-show-mentions]")?.toggleAttribute("hidden", mode() === "mentions");
    for (const link of stage.querySelectorAll("a")) link.setAttribute("href", top + link.getAttribute("href"));
    if (view.svg) viewport.show(stage.firstElementChild);
    if (hadFocus) stage.focus({ preventScroll: true });
    map.querySelector(".map-trail").replaceChildren(
      ...view.trail.flatMap(([id, title]) => [element("button", { type: "button", click: () => open(id) }, title), " / "]),
      view.trail.length ? view.title : "");
    kits.value = kitOf(view) ?? index.top;
  }

  const kitOf = ({ id }) => index.kits.find(([kit]) => id === kit || id.startsWith(`${kit}.`))?.[0];

  // All that leads to a skill, or all that it leads to, along the arrows that are shown.
  function reach(arrows, start, near, far) {
    const found = new Set([start]);
    for (const id of found) for (const arrow of arrows) if (arrow[near] === id) found.add(arrow[far]);
    return found;
  }

  function highlight() {
    const shown = view.arrows.filter((arrow) => passes(arrow.sorts));
    const box = view.boxes.find((each) => each.id === state.skill && !each.opens);
    const chosenArrow = shown.find((arrow) => arrow.from === state.from && arrow.to === state.to);
    const lit = shown.filter((arrow) => (box ? arrow.from === box.id || arrow.to === box.id : arrow === chosenArrow));
    const litBoxes = new Set([box?.id, ...lit.flatMap((arrow) => [arrow.from, arrow.to])]);
    // Mentions have no order, so only the workflow is followed beyond the nearest skills.
    const ordered = box ? shown.filter((arrow) => arrow.sorts.some(([kind]) => kind !== "related")) : [];
    const [before, after] = [reach(ordered, box?.id, "to", "from"), reach(ordered, box?.id, "from", "to")];

    stage.classList.toggle("has-choice", Boolean(box || chosenArrow));
    for (const part of stage.querySelectorAll("[data-box]")) {
      const { id } = view.boxes[part.dataset.box];
      part.classList.toggle("chosen", id === box?.id);
      part.classList.toggle("lit", litBoxes.has(id));
      part.classList.toggle("reached", before.has(id) || after.has(id));
    }
    for (const part of stage.querySelectorAll("[data-arrow]")) {
      const arrow = view.arrows[part.dataset.arrow];
      part.classList.toggle("filtered", !shown.includes(arrow));
      part.classList.toggle("lit", lit.includes(arrow));
      part.classList.toggle("reached", ordered.includes(arrow) && (before.has(arrow.to) || after.has(arrow.from)));
    }

    if (box) say(mapPanel.skill(box, passes, go));
    else if (chosenArrow) say(mapPanel.arrow(chosenArrow, (id) => view.boxes.find((each) => each.id === id).name));
    else if (skills.has(state.skill) && !homeOf(state.skill)) say(mapPanel.unconnected(skills.get(state.skill)));
    else say(mapPanel.rest(view));
  }

  stage.addEventListener("click", (event) => {
    const part = event.target.closest("[data-box], [data-arrow]");
    const box = view.boxes[part?.dataset.box];
    const arrow = view.arrows[part?.dataset.arrow];
    // With a modifier, or a second time, a click on a skill follows its link.
    if (box && (event.ctrlKey || event.metaKey || event.shiftKey || box.id === state.skill)) return;
    event.preventDefault();
    if (box?.opens) open(box.id);
    else if (box?.guest) go(box.id);
    else choose(box ? { skill: box.id } : arrow && { from: arrow.from, to: arrow.to }).then(keepChoiceClear);
  });
  stage.addEventListener("keyup", (event) => event.key === "Tab" && event.target !== stage && viewport.reveal(event.target));
  // On the window, because not every browser gives the focus to a button that is clicked.
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !(event.target === document.body || map.contains(event.target))) return;
    if (filters.open) filters.open = false;
    else if (state.skill || state.from) choose({});
    else if (map.classList.contains("expanded")) expand(false);
  });
  addEventListener("click", (event) => filters.contains(event.target) || (filters.open = false));

  for (const button of map.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      if (!view.svg) return;
      if (button.dataset.zoom === "fit") viewport.fit();
      viewport.zoom({ in: 1.25, out: 0.8, fit: 1 }[button.dataset.zoom]);
    });
  }
  map.querySelector("[data-expand]").addEventListener("click", () => expand(!map.classList.contains("expanded")));
  filters.addEventListener("change", () =>
    change({ hide: [...filters.querySelectorAll("input:not(:checked)")].map((input) => input.value).join(",") }));

  async function showMentions(on) {
    // Clusters differ between the two modes, so the switch goes back up to the kit.
    await change({ mentions: on ? "1" : "0", view: view.id.includes(".") ? kitOf(view) ?? index.top : view.id });
    if (state.skill) go(state.skill);
  }
  mentions.addEventListener("change", () => showMentions(mentions.checked));
  map.querySelector("[data-show-mentions]")?.addEventListener("click", () => showMentions(true));

  kits.hidden = index.kits.length < 2;
  kits.append(new Option("All kits", index.top), ...index.kits.map(([id, title]) => new Option(title, id)));
  kits.addEventListener("change", () => open(kits.value));

  const label = ([, name, kit]) => (index.kits.length > 1 ? `${name} (${kit})` : name);
  jump.addEventListener("focus", () => jump.list.append(...index.skills.map((row) => new Option("", label(row)))), { once: true });
  function jumpTo() {
    const plain = (text) => words(text).join(" ");
    const typed = plain(jump.value);
    if (!typed) return;
    const tests = [
      (row) => label(row) === jump.value,
      (row) => [row[1], row[1].split(":").pop()].some((name) => plain(name) === typed),
      (row) => plain(row[1]).includes(typed) || plain(label(row)) === typed,
    ];
    const matches = tests.map((test) => index.skills.filter(test)).find((rows) => rows.length) ?? [];
    const match = matches.find((row) => view.boxes.some((box) => box.id === row[0])) ?? matches[0];
    if (match) go(match[0]);
    else say(mapPanel.note(`No skill is called “${jump.value}”.`));
  }
  jump.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && jumpTo());
  // Picking from the list is an input that no key made.
  jump.addEventListener("input", (event) => [undefined, "insertReplacementText"].includes(event.inputType) && jumpTo());

  let width = stage.clientWidth;
  addEventListener("resize", () => {
    if (view?.svg && !state.at && stage.clientWidth !== width) viewport.show(stage.firstElementChild);
    width = stage.clientWidth;
  });
  addEventListener("popstate", restore);
  await restore();
  if (location.hash.includes("=")) {
    map.scrollIntoView();
    keepChoiceClear();
  }
  map.classList.add("ready");
})();
