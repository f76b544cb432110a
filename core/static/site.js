// What every page shares: notices, the dialog, and small comforts for forms. htmx does the requests.

const notices = document.querySelector("#notice");
const dialog = document.querySelector("#dialog");
const dialogContent = document.querySelector("#dialog-content");
let hadFocus;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function notify(text, isError = false) {
  const notice = element("div", { className: isError ? "notice bad" : "notice" }, element("p", {}, text));
  notice.dataset.fades = isError ? 12 : 4;
  notices.replaceChildren(notice);
}

export function complain(text) {
  if (!dialog.open) return notify(text, true);
  dialogContent.querySelector(":scope > .error")?.remove();
  dialogContent.append(element("div", { className: "error", role: "alert" }, text)); // the page behind is inert
}

export function openDialog(...content) {
  if (content.length) dialogContent.replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
}

export function closeDialog() {
  dialog.close();
}

function fadeNotices() {
  for (const notice of notices.children) setTimeout(() => notice.remove(), notice.dataset.fades * 1000);
  notices.querySelector("[autofocus]")?.focus({ preventScroll: true });
}

function showCount(field) {
  const length = [...field.value.trim()].length;
  const count = field.parentElement.querySelector(".count") ?? field.parentElement.appendChild(element("p"));
  count.className = length > field.dataset.limit ? "count hint over" : "count hint";
  count.textContent = length > field.dataset.limit - 40 ? `${length} of ${field.dataset.limit} characters` : "";
}

function detailOf(request) {
  try {
    return JSON.parse(request.responseText).detail;
  } catch {
    return "Something went wrong, and nothing was changed.";
  }
}

const on = (type, listener) => document.body.addEventListener(type, listener);

new MutationObserver(fadeNotices).observe(notices, { childList: true });
fadeNotices();

on("htmx:afterSwap", ({ target, detail }) => {
  if (target === dialogContent && detail.xhr.getResponseHeader("HX-Reswap") !== "none") openDialog();
});
on("htmx:afterSettle", () => {
  // When the control in use has gone with its note, the keyboard goes on from the list rather than the page's top.
  if (hadFocus && !hadFocus.isConnected && document.activeElement === document.body) {
    document.querySelector("#notes")?.focus({ preventScroll: true });
  }
});
on("focusin", ({ target }) => (hadFocus = target));
on("done", closeDialog);
// This comes after htmx has dealt with the answer, for which the dialog's form must still be in the page.
dialog.addEventListener("close", () => dialog.open || dialogContent.replaceChildren());
on("htmx:responseError", ({ detail }) => complain(detailOf(detail.xhr)));
on("htmx:sendError", () => complain("The server did not answer. Check your connection, and try again."));

// A form that saves itself must never show a choice that was not saved.
on("htmx:afterRequest", ({ target, detail }) => {
  if (!target.matches("form[hx-trigger^=change]")) return;
  if (!detail.successful) target.reset();
  for (const choice of target.querySelectorAll("[type=radio]")) choice.defaultChecked = choice.checked;
});

on("htmx:confirm", (event) => {
  const limit = event.target.dataset.maxBytes;
  if (limit && event.target.querySelector("[type=file]").files[0]?.size > limit) {
    event.preventDefault();
    complain(`This file is larger than the limit of ${limit / 2 ** 20} MB.`);
  }
});

on("click", async ({ target }) => {
  if (target.closest("[data-close]")) closeDialog();
  if (target.dataset.copy) {
    const source = document.querySelector(target.dataset.copy);
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    await navigator.clipboard?.writeText(source.value ?? source.textContent); // absent without HTTPS
    notify(navigator.clipboard ? "Copied." : "Selected. Copy it with your keyboard.");
  }
});

on("input", ({ target }) => target.dataset.limit && showCount(target));

on("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && "oneLine" in event.target.dataset) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

// On a phone the side menu is one row that scrolls.
const current = document.querySelector('.side a:not([aria-current="false"])');
current?.parentElement.scrollTo({ left: current.offsetLeft - (innerWidth - current.offsetWidth) / 2 });

for (const field of document.querySelectorAll("[data-time-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
