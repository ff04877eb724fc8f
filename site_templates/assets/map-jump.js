// The box that finds a part or a kit on the map by its name.
"use strict";

// `isNear(id)` decides between namesakes. `onJump` gets the part or the kit's scope, if any, and what was typed.
skillgraph.mapJump = (input, atlas, kitNoun, isNear, onJump) => {
  const scopes = atlas.kits.size > 1 ? [...atlas.kits.values()].filter((scope) => scope.offered) : [];
  const all = [...atlas.list, ...scopes.map((scope) => ({ name: scope.kit, scope }))];
  const where = (each) => (each.scope ? kitNoun : atlas.where(each));
  const label = (each) => (where(each) ? `${each.name} (${where(each)})` : each.name);
  const plain = (text) => skillgraph.words(text).join(" ");

  function jump() {
    const typed = plain(input.value);
    if (!typed) return;
    const tests = [
      (part) => label(part) === input.value,
      (part) => [part.name, part.name.split(":").pop()].some((name) => plain(name) === typed),
      (part) => plain(part.name).includes(typed) || plain(label(part)) === typed,
    ];
    const matches = tests.map((test) => all.filter(test)).find((parts) => parts.length) ?? [];
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
    onJump(matches.find((each) => each.id && isNear(each.id)) ?? matches[0], input.value);
  }

  input.addEventListener("focus", () => input.list.append(...all.map((part) => new Option("", label(part)))), { once: true });
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && jump());
  // Picking from the list is an input that no key made.
  input.addEventListener("input", (event) => [undefined, "insertReplacementText"].includes(event.inputType) && jump());
};
