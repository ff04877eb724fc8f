// Filtering and sorting a kit's list of skills, or the list of kits.
(() => {
  const tools = document.querySelector(".catalogue-tools");
  if (!tools) return;
  const { fold } = skillgraph;
  const list = document.querySelector(".catalogue-list");
  const value = (name) => tools.querySelector(`[name=${name}]`)?.value ?? "";
  const rows = [...list.children].map((item) => ({
    item,
    text: fold(item.children[0].textContent + " " + item.children[1].textContent),
    tags: [...item.querySelectorAll("[data-tag]")].map((tag) => tag.textContent),
  }));

  function update() {
    const words = skillgraph.words(value("text"));
    const [category, tag, sort] = ["category", "tag", "sort"].map(value);
    const shown = rows.filter((row) =>
      words.every((word) => row.text.includes(word)) &&
      (!category || row.item.dataset.category === category) &&
      (!value("holds") || row.item.dataset.holds.split(" ").includes(value("holds"))) &&
      (!tag || row.tags.includes(tag)));
    if (sort) shown.sort((a, b) => b.item.dataset[sort] - a.item.dataset[sort]);
    list.replaceChildren(...shown.map((row) => row.item));
    const count = shown.length ? `${shown.length} of ${rows.length}` : `No ${list.parentElement.dataset.noun ?? "skill"} matches.`;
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
    history.replaceState(null, "", address);
  });
  // Going back, the browser would put its own memory into the controls, whatever the address says.
  for (const control of controls) control.autocomplete = "off";
  for (const type of ["pageshow", "popstate"]) addEventListener(type, restore);
  restore();
  const isArriving = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isArriving && !location.hash && controls.some((control) => control.value)) tools.parentElement.scrollIntoView();
})();
