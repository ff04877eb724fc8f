// Filtering and sorting a kit's list of skills.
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
    const words = fold(value("text")).split(/\s+/);
    const [category, tag, sort] = ["category", "tag", "sort"].map(value);
    const shown = rows.filter((row) =>
      words.every((word) => row.text.includes(word)) &&
      (!category || row.item.dataset.category === category) &&
      (!tag || row.tags.includes(tag)));
    if (sort) shown.sort((a, b) => b.item.dataset[sort] - a.item.dataset[sort]);
    list.replaceChildren(...shown.map((row) => row.item));
    tools.querySelector(".catalogue-count").textContent = shown.length < rows.length ? `${shown.length} of ${rows.length}` : "";
  }

  tools.addEventListener("input", update);
  // Going back to the page restores the controls, but not what they had done.
  addEventListener("pageshow", update);
})();
