// Sorting and filtering of a page's <table data-table-tools>. The choices are in the address, after the ?.
// A header with `data-filter` gets a menu of its column's values. A cell sorts by its `data-order`, or else
// by its text, and a header of class `number` starts with the largest.
(() => {
  const table = document.querySelector("table[data-table-tools]");
  if (!table || table.tBodies[0].rows.length < 2) return;
  const { element, fold, words } = skillgraph;
  const headers = [...table.tHead.rows[0].cells];
  const titles = headers.map((header) => header.textContent.trim());
  const keys = titles.map((title) => words(title).join("-"));
  const rows = [...table.tBodies[0].rows].map((row) => ({
    row,
    text: fold([...row.cells].map((cell) => cell.textContent).join(" ")),
    // A symbol before a word only repeats it.
    values: [...row.cells].map((cell) => cell.textContent.trim().replace(/^[^\p{L}\p{N}]+(\s|$)/u, "")),
    orders: [...row.cells].map((cell) => cell.dataset.order),
  }));
  const collator = new Intl.Collator(undefined, { numeric: true });
  let sort = "";

  const search = element("input", { type: "search", name: "text", placeholder: "Filter", "aria-label": "Filter the table" });
  const menus = headers.flatMap((header, column) => {
    const values = [...new Set(rows.map((row) => row.values[column]))].filter(Boolean).sort(collator.compare);
    if (!header.hasAttribute("data-filter") || values.length < 2) return [];
    return element("select", { name: keys[column], "aria-label": titles[column] },
      element("option", { value: "" }, `Any ${titles[column].toLowerCase()}`), values.map((value) => element("option", {}, value)));
  });
  const controls = [search, ...menus];
  const count = element("span", { class: "muted", role: "status" });
  (table.closest(".scroll") ?? table).before(element("div", { class: "table-tools", input: save }, controls, count));

  headers.forEach((header, column) => {
    const [up, down] = [keys[column], `-${keys[column]}`];
    const [first, second] = header.matches(".number") ? [down, up] : [up, down];
    const click = () => {
      sort = sort === first ? second : first;
      save();
    };
    header.replaceChildren(element("button", { type: "button", click }, titles[column]));
  });

  function update() {
    const wanted = words(search.value);
    const shown = rows.filter((row) =>
      wanted.every((word) => row.text.includes(word)) &&
      menus.every((menu) => !menu.value || row.values[keys.indexOf(menu.name)] === menu.value));
    const [column, sign] = [keys.indexOf(sort.replace(/^-/, "")), sort.startsWith("-") ? -1 : 1];
    if (column >= 0) {
      // What is unknown comes last either way.
      const isUnknown = (row) => !row.values[column];
      const compare = (a, b) => (a.orders[column] && b.orders[column]
        ? a.orders[column] - b.orders[column] : collator.compare(a.values[column], b.values[column]));
      shown.sort((a, b) => isUnknown(a) - isUnknown(b) || sign * compare(a, b));
    }
    headers.forEach((header, each) => (header.ariaSort = each !== column ? null : sign > 0 ? "ascending" : "descending"));
    table.tBodies[0].replaceChildren(...shown.map((row) => row.row));
    count.textContent = shown.length === rows.length ? "" : shown.length ? `${shown.length} of ${rows.length}` : "Nothing matches.";
  }

  function save() {
    const address = new URL(location.href);
    const choices = [...controls.map((control) => [control.name, control.value]), ["sort", sort]];
    address.search = new URLSearchParams(choices.filter(([, value]) => value));
    history.replaceState(null, "", address);
    update();
  }

  function restore() {
    const given = new URLSearchParams(location.search);
    for (const control of controls) {
      control.value = given.get(control.name) ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    sort = given.get("sort") ?? "";
    update();
  }
  restore();
  addEventListener("popstate", restore);
})();
