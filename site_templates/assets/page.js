// What every page does: the theme, the menu, copy buttons and the table of contents. Also what the
// other scripts share. These are classic scripts, because modules do not load from disk.
"use strict";

window.skillgraph = (() => {
  const root = document.documentElement;
  const loads = new Map();
  const deliveries = new Map();

  return {
    top: root.dataset.top,

    // The data of a script under the site's top. It arrives by calling `loaded`.
    load(address) {
      if (!loads.has(address)) {
        loads.set(address, new Promise((resolve, reject) => {
          deliveries.set(address, resolve);
          const script = document.createElement("script");
          script.src = this.top + address.split("/").map(encodeURIComponent).join("/");
          script.onerror = () => {
            loads.delete(address);
            reject(new Error(`Could not load ${address}`));
          };
          document.head.append(script);
        }));
      }
      return loads.get(address);
    },

    loaded(address, data) {
      deliveries.get(address)(data);
    },

    // An element. Strings among the children become text, never markup.
    element(tag, attributes, ...children) {
      const made = document.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") made.addEventListener(name, value);
        else made.setAttribute(name, value);
      }
      made.append(...children.flat().filter(Boolean));
      return made;
    },

    // Text without case or accents. Đ has no decomposed form, so it is named.
    fold: (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("đ", "d"),

    // The folded words of a name, however they are joined: `/ak:code-review` is also `ak-code-review`.
    words: (text) => skillgraph.fold(text).split(/[\s/:_-]+/).filter(Boolean),
  };
})();

(() => {
  const { element } = skillgraph;
  const root = document.documentElement;

  document.querySelector("[data-theme-switch]")?.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = chosen;
    try {
      // Choosing the system's own theme goes back to following the system.
      if (chosen === system) localStorage.removeItem("skillgraph-theme");
      else localStorage.setItem("skillgraph-theme", chosen);
    } catch {
      // Storage can be forbidden; the choice then lasts for this page.
    }
  });

  const sidebar = document.querySelector(".sidebar");
  const menuButton = document.querySelector("[data-menu]");
  const showMenu = (open) => menuButton?.setAttribute("aria-expanded", sidebar.classList.toggle("open", open));
  menuButton?.addEventListener("click", () => showMenu(!sidebar.classList.contains("open")));
  sidebar.addEventListener("click", (event) => event.target.closest("a") && showMenu(false));
  addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false));
  const current = sidebar.querySelector(".menu [aria-current]");
  if (current && current.offsetTop > sidebar.clientHeight - 60) {
    sidebar.scrollTop = current.offsetTop - sidebar.clientHeight / 2;
  }

  for (const block of document.querySelectorAll(".code:not([data-blank])")) {
    const code = block.querySelector("code");
    const button = element("button", { type: "button", class: "copy", "aria-live": "polite" }, "Copy");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(block.dataset.copy ?? code.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    block.append(button);
  }

  // A picture wider than its column opens on its middle, where a flow starts, and can be shrunk to fit.
  for (const figure of document.querySelectorAll(".diagram")) {
    if (figure.scrollWidth <= figure.clientWidth) continue;
    const centre = () => (figure.scrollLeft = (figure.scrollWidth - figure.clientWidth) / 2);
    const button = element("button", { type: "button", class: "diagram-fit" }, "Show all of it");
    button.addEventListener("click", () => {
      button.textContent = figure.classList.toggle("whole") ? "Show it larger" : "Show all of it";
      centre();
    });
    figure.before(button);
    centre();
  }

  // Where there is no room for the third column, its contents fold into the page.
  const contents = document.querySelector(".aside .toc ul");
  if (contents?.children.length > 2) {
    document.querySelector("main > h2, main > article")?.before(
      element("details", { class: "toc folded" }, element("summary", {}, "On this page"), contents.cloneNode(true)));
  }

  // Not every browser opens a fold that a link leads into.
  const unfold = () => document.querySelector(":target")?.closest("details:not([open])")?.setAttribute("open", "");
  for (const type of ["load", "hashchange"]) addEventListener(type, unfold);

  const entries = [...document.querySelectorAll(".aside .toc a")]
    .map((link) => [link, document.getElementById(decodeURIComponent(link.hash.slice(1)))])
    .filter(([, heading]) => heading);
  const markPlace = () => {
    const reached = entries.findLast(([, heading]) => heading.getBoundingClientRect().top < 120) ?? entries[0];
    for (const [link] of entries) {
      if (link === reached[0]) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    }
  };
  addEventListener("scroll", markPlace, { passive: true });
  markPlace();
})();
