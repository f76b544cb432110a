// The list of chats from every app.

import { element } from "../site.js";
import { call } from "./api.js";
import { $, hint, safely, titleOf } from "./parts.js";

let archived = false;
let cursor = "";

export async function showRecents(more = false) {
  const page = await call("GET", `chats/?page_size=30&archived=${archived}${more ? `&cursor=${cursor}` : ""}`);
  const items = page.results.map(item);
  if (more) $("chat-list").append(...items);
  else if (items.length) $("chat-list").replaceChildren(...items);
  else $("chat-list").replaceChildren(element("li", {}, hint(archived ? "No archived chats." : "No chats yet.")));
  cursor = page.next && new URL(page.next).searchParams.get("cursor");
  $("more-chats").hidden = !cursor;
}

function item(chat) {
  const href = `/chats/${chat.id}/`;
  const date = new Date(chat.updated_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const link = element("a", { href, ariaCurrent: href === location.pathname ? "page" : null });
  link.append(element("span", { dir: "auto" }, titleOf(chat)));
  if (chat.app || !chat.title) link.append(element("small", {}, chat.title ? chat.app : date));
  return element("li", {}, link);
}

$("more-chats").onclick = safely(() => showRecents(true));

$("other-shelf").onclick = safely(() => {
  archived = !archived;
  $("shelf").textContent = archived ? "Archived" : "Recents";
  $("other-shelf").textContent = archived ? "Recents" : "Archived";
  return showRecents();
});

$("show-recents").onclick = ({ currentTarget }) => {
  currentTarget.ariaExpanded = $("chat").classList.toggle("listing");
};
