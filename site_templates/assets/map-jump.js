// The box that finds a part on the map by its name.
"use strict";

// `isNear(id)` decides between namesakes. `onJump` gets the part's id, if any, and what was typed.
skillgraph.mapJump = (input, atlas, isNear, onJump) => {
  const label = (part) => (atlas.where(part) ? `${part.name} (${atlas.where(part)})` : part.name);
  const plain = (text) => skillgraph.words(text).join(" ");

  function jump() {
    const typed = plain(input.value);
    if (!typed) return;
    const tests = [
      (part) => label(part) === input.value,
      (part) => [part.name, part.name.split(":").pop()].some((name) => plain(name) === typed),
      (part) => plain(part.name).includes(typed) || plain(label(part)) === typed,
    ];
    const matches = tests.map((test) => atlas.list.filter(test)).find((parts) => parts.length) ?? [];
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
    onJump((matches.find((part) => isNear(part.id)) ?? matches[0])?.id, input.value);
  }

  input.addEventListener("focus", () => input.list.append(...atlas.list.map((part) => new Option("", label(part)))), { once: true });
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && jump());
  // Picking from the list is an input that no key made.
  input.addEventListener("input", (event) => [undefined, "insertReplacementText"].includes(event.inputType) && jump());
};
