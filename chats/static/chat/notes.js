// Saving and forgetting notes from the transcript. `changed` is called whenever the notes have.

import { element } from "../site.js";
import { call } from "./api.js";
import { ask, button, field, hint } from "./parts.js";

const UNDO_SECONDS = 30;

/** What a turn's event looks like in the transcript. */
export function eventCard(event, changed) {
  const card = element("div", { className: "event" });
  if (event.type === "saved") saved(card, event.note.text, event, changed);
  if (event.type === "forget") chooser(card, event.matches, changed);
  if (event.type === "refused") {
    card.classList.add("bad");
    card.append(element("p", {}, element("strong", {}, "Not saved. "), event.detail));
  }
  return card;
}

export function rememberThis(chat, message, article, changed) {
  const selection = getSelection();
  const selected = article.contains(selection.anchorNode) && selection.toString().trim();
  const text = element("textarea", { rows: 4, value: selected || message.content, autofocus: true, required: true });
  Object.assign(text.dataset, { limit: 240, oneLine: "" });
  ask("Remember this", [hint("Trim it to one lasting thing, in 240 characters at most."), field("Note", text)], "Save note", async () => {
    const note = await call("POST", `chats/${chat.id}/remember/`, { text: text.value, message: message.id });
    const card = element("div", { className: "event" });
    saved(card, note.text, note, changed);
    article.after(card);
    card.scrollIntoView({ block: "nearest" });
    await changed();
  });
  text.dispatchEvent(new Event("input", { bubbles: true })); // shows the count
}

function saved(card, text, { outcome, replaced, undo }, changed) {
  const kept = outcome === "already_kept";
  const said = element("p", {}, element("strong", {}, kept ? "Already kept: " : "Saved to memory: "), element("bdi", {}, text));
  if (replaced) said.append(` It replaces “${replaced}”, which stays in the note's history.`);
  card.replaceChildren(said);
  if (!kept) offerUndo(card, undo, "Undone. Nothing was saved.", changed);
}

function chooser(card, matches, changed) {
  const list = element("ul", { className: "notes", ariaLabel: "Notes to forget" });
  for (const note of matches) {
    const text = element("p", { dir: "auto", id: `forget-${crypto.getRandomValues(new Uint32Array(1))}` }, note.text);
    const row = element("li", {}, text);
    const forget = async () => {
      const { undo, chat, message } = await call("DELETE", `notes/${note.id}/`);
      const source = element("a", { href: `/chats/${chat}/#message-${message}` }, "its chat");
      row.replaceChildren(element("p", {}, "Note deleted.", ...(chat ? [" The message that it came from is still in ", source, "."] : [])));
      card.firstChild.textContent = "The other notes stay, unless you pick them too.";
      offerUndo(row, undo, "Undone. The note is back.", changed).focus();
      await changed();
    };
    row.append(button("Forget this", forget, "quiet"));
    row.lastChild.setAttribute("aria-describedby", text.id);
    list.append(row);
  }
  card.classList.add("chooser");
  card.append(
    element("p", {}, element("strong", {}, "Which note should go? "), "Nothing is deleted until you pick one."),
    list,
    button("Close", () => card.remove(), "quiet"),
  );
}

function offerUndo(holder, undo, said, changed) {
  const takeBack = async () => {
    await call("POST", "undo/", { undo });
    holder.replaceChildren(element("p", {}, said));
    await changed();
  };
  const control = holder.appendChild(button("Undo", takeBack, "quiet"));
  setTimeout(() => control.remove(), UNDO_SECONDS * 1000);
  return control;
}
