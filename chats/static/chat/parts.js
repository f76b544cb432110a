// Small pieces that the chat's modules share.

import { closeDialog, complain, element, openDialog } from "../site.js";

export const $ = (id) => document.getElementById(id);
export const hint = (text) => element("p", { className: "hint" }, text);
export const heading = (text) => element("h2", { id: "dialog-title" }, text);
export const titleOf = (chat) => chat.title || (chat.app ? `Chat in ${chat.app}` : "Untitled chat");

/** A listener that shows its failure to the person. */
export function safely(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      complain(error.message);
    }
  };
}

export function button(label, action, className = "") {
  return element("button", { type: "button", className, onclick: safely(action) }, label);
}

/** A dialog with a form. It stays open, with the reason, if `submit` fails. */
export function ask(title, content, label, submit, className = "primary") {
  const buttons = [element("button", { className }, label), button("Cancel", closeDialog)];
  const form = element("form", {}, ...content, element("div", { className: "actions" }, ...buttons));
  form.onsubmit = safely(async (event) => {
    event.preventDefault();
    await submit();
    closeDialog();
  });
  openDialog(heading(title), form);
}

export function field(label, control) {
  control.id = "dialog-field";
  return element("div", { className: "field" }, element("label", { htmlFor: control.id }, label), control);
}
