// Filtering and sorting the lists of skills, commands and agents, or the list of kits.
(() => {
  const tools = document.querySelector(".catalogue-tools");
  if (!tools) return;
  const { fold } = skillgraph;
  const value = (name) => tools.querySelector(`[name=${name}]`)?.value ?? "";
  const lists = [...document.querySelectorAll(".catalogue-list")];
  const rows = lists.flatMap((list) => [...list.children].map((item) => ({
    item,
    list,
    name: skillgraph.words(item.querySelector("a, strong").textContent).join(" "),
    text: fold(item.children[0].textContent + " " + item.children[1].textContent),
    tags: [...item.querySelectorAll("[data-tag]")].map((tag) => tag.textContent),
  })));

  function update() {
    const words = skillgraph.words(value("text"));
    const [category, tag, sort] = ["category", "tag", "sort"].map(value);
    const shown = rows.filter(({ item, text, tags }) =>
      words.every((word) => text.includes(word)) &&
      (!category || item.dataset.category === category) &&
      ["type", "runtime", "holds"].every((name) => !value(name) || item.dataset[name].split(" ").includes(value(name))) &&
      (!tag || tags.includes(tag)));
    // What has the typed name comes before what only speaks of it.
    const typed = words.join(" "), byName = (row) => (row.name === typed) + row.name.includes(typed);
    shown.sort((a, b) => (sort ? b.item.dataset[sort] - a.item.dataset[sort] : byName(b) - byName(a)));
    for (const list of lists) {
      list.replaceChildren(...shown.filter((row) => row.list === list).map((row) => row.item));
      if (!list.parentElement.contains(tools)) list.parentElement.hidden = !list.children.length;
    }
    const noun = tools.parentElement.dataset.noun;
    const count = shown.length ? `${shown.length} of ${rows.length}` : noun ? `No ${noun} matches.` : "Nothing matches.";
    tools.querySelector(".catalogue-count").textContent = shown.length < rows.length ? count : "";
  }

  // The filters are in the address, after the ?, so that a skill's tags can link here.
  const controls = [...tools.querySelectorAll("[name]")];
  function restore() {
    const given = new URLSearchParams(location.search);
    // The menu has only the commonest tags.
    const [tags, tag] = [tools.querySelector("[name=tag]"), given.get("tag")];
    const isMissing = tags && ![...tags.options].some((option) => option.value === tag);
    if (isMissing && rows.some((row) => row.tags.includes(tag))) tags.add(new Option(tag, tag));
    for (const control of controls) {
      control.value = given.get(control.name) ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    update();
  }

  tools.addEventListener("input", () => {
    update();
    const address = new URL(location.href);
    address.search = new URLSearchParams(controls.filter((each) => each.value).map((each) => [each.name, each.value]));
    history.replaceState(history.state, "", address);
  });
  // Going back, the browser would put its own memory into the controls, whatever the address says.
  for (const control of controls) control.autocomplete = "off";
  for (const type of ["pageshow", "popstate"]) addEventListener(type, restore);
  restore();
  const isArriving = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isArriving && !location.hash && controls.some((control) => control.value)) tools.scrollIntoView();
})();
