// Turns the ways to install into tabs. The chosen runtime is kept for the next page.
(() => {
  const box = document.querySelector(".install");
  if (!box) return;
  const { element } = skillgraph;
  const ways = [...box.querySelectorAll(".way")];
  const tabs = ways.map((way, number) => {
    const title = way.querySelector("h3");
    title.remove();
    Object.assign(way, { id: `page.way-${number}`, role: "tabpanel", ariaLabel: title.textContent });
    return element("button", { type: "button", role: "tab", "aria-controls": way.id, click: () => choose(number) }, title.textContent);
  });

  function show(chosen) {
    tabs.forEach((tab, number) => {
      tab.setAttribute("aria-selected", number === chosen);
      tab.tabIndex = number === chosen ? 0 : -1;
      ways[number].hidden = number !== chosen;
    });
  }

  function choose(number) {
    show(number);
    tabs[number].focus();
    try {
      localStorage.setItem("skillgraph-runtime", tabs[number].textContent);
    } catch {
      // Storage can be forbidden; the choice then lasts for this page.
    }
  }

  function keydown(event) {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (step !== undefined) choose((tabs.indexOf(event.target) + step) % tabs.length);
  }

  box.prepend(element("div", { role: "tablist", "aria-label": "Runtime", keydown }, tabs));
  show(0);
  try {
    show(Math.max(0, tabs.findIndex((tab) => tab.textContent === localStorage.getItem("skillgraph-runtime"))));
  } catch {
    // As above.
  }
})();
