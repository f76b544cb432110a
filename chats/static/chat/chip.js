// The Memory chip, and "Memory in this chat" behind it.

import { closeDialog, element, openDialog } from "../site.js";
import { call } from "./api.js";
import { $, button, heading, hint, safely } from "./parts.js";

const SHOWN = 100;

/** The model that the next message goes to. Another app's chat has none here, so its last one is meant. */
const nextModel = (chat) => (chat.app ? "" : $("model").value);
const aboutNextModel = (chat) => (nextModel(chat) ? { model: { name: nextModel(chat) } } : {});

let latest;

/** Replies can arrive out of order, as when the model is changed during an answer, so only the latest is shown. */
export async function updateChip(chat) {
  const request = call("GET", `chats/${chat.id}/memory/?model=${encodeURIComponent(nextModel(chat))}`);
  latest = request;
  const memory = await request;
  if (latest === request) label(memory);
  return memory;
}

export async function openChip(chat) {
  show(chat, await updateChip(chat));
}

export async function allowOutside(chat) {
  await call("PATCH", `chats/${chat.id}/memory/`, { send_outside: true, ...aboutNextModel(chat) });
  await updateChip(chat);
}

function label(memory) {
  const state = ["owner_off", "person_off", "chat_off", "temporary"].includes(memory.withheld)
    ? "off"
    : memory.withheld ? "not sent" : memory.sent.length ? `${memory.sent.length} sent` : "";
  $("chip-state").textContent = [state, memory.waiting && `${memory.waiting} waiting`].filter(Boolean).join(" · ");
  $("chip").classList.toggle("waiting", memory.waiting > 0);
  $("outside").hidden = !memory.asks_consent;
}

function show(chat, memory, focus) {
  const change = (method, path, body) => async (event) => {
    await call(method, `chats/${chat.id}/memory/${path}`, { ...body, ...aboutNextModel(chat) });
    show(chat, await updateChip(chat), event.target.id);
  };
  const toggle = (id, text, about, name) => {
    const box = element("input", { type: "checkbox", role: "switch", id, checked: memory[name], disabled: memory.temporary });
    box.onchange = safely(change("PATCH", "", { [name]: !memory[name] }));
    return setting(element("label", { htmlFor: id }, text), about, box);
  };
  const refresh = Object.assign(button("Refresh memory", change("POST", "refresh/", {})), { id: "refresh" });
  const waiting = memory.waiting === 1 ? "1 note is waiting." : `${memory.waiting || "No"} notes are waiting.`;
  const outside = memory.send_outside || memory.asks_consent;
  openDialog(
    ...[
      element("div", { className: "heading" }, heading("Memory in this chat"), button("Close", closeDialog, "quiet")),
      memory.detail && element("p", { className: "banner" }, memory.detail),
      toggle("chat-memory", "Memory in this chat", "When off, this chat neither reads nor writes notes.", "enabled"),
      outside && toggle("chat-outside", "Send for this chat", "Lets this outside model's provider, and no other, read your notes here.", "send_outside"),
      memory.enabled && setting(element("strong", {}, waiting), "A chat keeps the notes that it started with.", refresh),
      ...notes("Sent to the model", memory.sent, "Nothing was sent with the last message."),
      ...quoted(memory.quoted),
      ...notes("Not sent", memory.not_sent, "There are no other notes for this chat."),
      element("h3", { className: "group" }, "The exact text the model was given"),
      memory.exact_text ? element("pre", { id: "exact-text" }, memory.exact_text) : hint("None."),
      element("div", { className: "actions" }, element("a", { href: "/settings/memory/" }, "Manage memory")),
    ].filter(Boolean),
  );
  $(focus)?.focus();
}

function setting(title, about, control) {
  return element("div", { className: "setting" }, element("div", {}, title, hint(about)), control);
}

function notes(title, listed, none) {
  const row = (note) => {
    const why = note.detail || (note.reason === "recalled" ? "Recalled for the last message." : "");
    return element("li", {}, element("div", {}, element("p", { dir: "auto" }, note.text), why && hint(why)));
  };
  const list = element("ul", { className: "notes", ariaLabel: title }, ...listed.slice(0, SHOWN).map(row));
  const showAll = ({ target }) => {
    list.append(...listed.slice(SHOWN).map(row));
    target.remove();
  };
  return [
    element("h3", { className: "group" }, title, element("span", {}, ` ${listed.length}`)),
    listed.length ? list : hint(none),
    listed.length > SHOWN && button(`Show all ${listed.length}`, showAll, "quiet"),
  ];
}

function quoted(messages) {
  const row = ({ chat, title, message }) =>
    element("li", {}, element("a", { href: `/chats/${chat}/#message-${message}`, dir: "auto" }, title || "A past chat"));
  if (!messages.length) return [];
  return [
    element("h3", { className: "group" }, "Excerpts from past chats that the model looked up"),
    element("ul", { className: "notes" }, ...messages.map(row)),
  ];
}
