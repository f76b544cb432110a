// Previews: ticking lines, and dropping a preview once what it shows has changed.

const on = (type, listener) => document.body.addEventListener(type, listener);

function discard(form) {
  form.querySelector(".result").replaceChildren();
}

function count(preview) {
  const shown = preview?.querySelector("[data-ticked]");
  if (!shown) return;
  const ticked = preview.querySelectorAll("input:checked").length;
  const over = ticked - preview.dataset.free;
  shown.textContent = `${ticked.toLocaleString("en")} ticked${over > 0 ? `: ${over} more than there is room for` : ""}`;
  shown.classList.toggle("over", over > 0);
}

on("click", ({ target }) => {
  if ("discard" in target.dataset) {
    const form = target.form;
    discard(form);
    form.querySelector(".first-step button").focus();
  } else if (target.dataset.tick) {
    const preview = target.closest(".preview");
    const all = target.dataset.tick === "all";
    for (const box of preview.querySelectorAll(all ? "[name=line]:enabled" : "[type=checkbox]")) box.checked = all;
    count(preview);
  }
});

on("input", ({ target }) => {
  const form = target.closest("[data-previews]");
  if (target.closest(".result")) count(target.closest(".preview"));
  else if (form?.querySelector(".preview")) discard(form);
});

on("htmx:afterSwap", ({ target }) => count(target.querySelector(".preview")));
