// The chat page: which chat is open, its header and the composer.

import { closeDialog, element, notify, openDialog } from "../site.js";
import { takeTurn } from "./answering.js";
import { call } from "./api.js";
import { allowOutside, openChip, updateChip } from "./chip.js";
import { rememberThis } from "./notes.js";
import { $, ask, button, field, heading, hint, safely, titleOf } from "./parts.js";
import { showRecents } from "./recents.js";
import { add, addMessage } from "./transcript.js";

let chat = null;
let projects = [];
const goesWithoutAnswers = new Set(); // the outside models for which the person has chosen that

const changed = safely(() => updateChip(chat));
const remember = (message, article) => rememberThis(chat, message, article, changed);

function show(shown) {
  chat = shown;
  const project = projects.find(({ id }) => id === chat.project);
  const about = [project?.name, chat.app, chat.temporary && "Temporary chat", chat.archived && "Archived"];
  $("title").textContent = titleOf(chat);
  $("about").textContent = about.filter(Boolean).join(" · ");
  $("archive").textContent = chat.archived ? "Unarchive" : "Archive";
  $("archive").hidden = chat.temporary;
  $("chat-actions").hidden = false;
  $("project").hidden = $("temporary-choice").hidden = true;
  $("temporary-hint").hidden = !chat.temporary;
  $("composer").hidden = Boolean(chat.app);
  $("elsewhere").hidden = !chat.app;
  $("elsewhere").textContent = `This chat is from ${chat.app}, and goes on there. The Memory chip shows and steers what it is given.`;
}

/** A chat is made when it is first needed, with the project and the kind chosen by then. */
async function started() {
  if (!chat) {
    show(await call("POST", "chats/", { project: $("project").value || null, temporary: $("temporary").checked }));
    history.replaceState(null, "", `/chats/${chat.id}/`);
  }
  return chat;
}

function showMessages(messages) {
  const kept = messages.filter(({ content }) => content);
  if (kept.length < messages.length && chat.app) {
    add(hint("Text from another app is kept only until it has been learned from, unless past-chat search is on."));
  }
  for (const message of kept) addMessage(message, chat.temporary ? null : remember);
  $("welcome").hidden = messages.length > 0 || Boolean(chat.app);
  const linked = $(location.hash.slice(1));
  linked?.classList.add("linked");
  linked?.scrollIntoView({ block: "center" });
}

async function send(message) {
  if ($("send").hidden || $("send").disabled) return;
  setBusy(true);
  let taken = false;
  try {
    if (message) $("message").value = "";
    await started();
    const askFirst = !goesWithoutAnswers.has($("model").value);
    taken = await takeTurn(chat, message, { remember: chat.temporary ? null : remember, changed, retry: () => send(), askFirst });
  } catch (error) {
    if (error.refusal?.code !== "earlier_answers") throw error;
    askAboutEarlierAnswers(error.refusal, () => send(message && $("message").value));
  } finally {
    setBusy(false);
    if (message && !taken) $("message").value = [message, $("message").value].filter(Boolean).join("\n");
  }
  changed(); // the model may have looked something up
  if (!chat.title) show(await call("GET", `chats/${chat.id}/`));
  await showRecents();
}

function askAboutEarlierAnswers({ detail, may_consent }, resend) {
  const choice = (label, decide, className) => {
    const choose = async () => {
      closeDialog();
      await decide();
      await resend();
    };
    return button(label, choose, className);
  };
  const choices = [
    choice("Continue without them", () => goesWithoutAnswers.add($("model").value), "primary"),
    may_consent && choice("Send for this chat", () => allowOutside(chat)),
    button("Cancel", closeDialog),
  ];
  openDialog(
    heading(may_consent ? "Send earlier answers outside?" : "Earlier answers stay here"),
    element("p", {}, detail),
    hint(may_consent ? "Send for this chat lets its provider read them, and your notes." : "Notes are never sent to such a model, so it gets only your own messages."),
    element("div", { className: "actions" }, ...choices.filter(Boolean)),
  );
}

function setBusy(busy) {
  $("send").hidden = busy;
  $("stop").hidden = !busy;
  if (document.activeElement === document.body || document.activeElement.hidden) $("message").focus();
}

async function change(fields) {
  show(await call("PATCH", `chats/${chat.id}/`, fields));
  await showRecents();
}

/** A chat keeps its model. If that is gone the person must choose, since the next one gets the whole transcript. */
function chooseModel(models, last) {
  const usual = models.find(({ name }) => name === localStorage.getItem("model"));
  const wanted = last || (usual ?? models.find(({ location }) => location === "local") ?? models[0])?.name;
  $("model").value = wanted;
  if (models.length && !$("model").value) {
    $("model").add(new Option("Choose a model", "", true, true), 0);
    $("model").required = true;
  }
}

async function load() {
  const id = $("chat").dataset.chat;
  const [models, listed, opened] = await Promise.all([
    call("GET", "models/"),
    call("GET", "projects/"),
    id && call("GET", `chats/${id}/?html=true`),
    showRecents(),
  ]);
  for (const { name, location } of models.results) {
    $("model").add(new Option(location === "local" ? name : `${name} (outside)`, name));
  }
  const last = opened && (await call("GET", `chats/${id}/memory/`).catch(() => ({ model: "unknown" }))).model;
  chooseModel(models.results, last);
  $("model").hidden = !models.results.length;
  $("no-model").hidden = Boolean(models.results.length || opened.app);
  projects = listed.results;
  const wanted = new URLSearchParams(location.search).get("project");
  for (const { name, id } of projects) $("project").add(new Option(name, id, false, id === wanted));
  $("project").hidden = !projects.length;
  if (opened) {
    show(opened);
    showMessages(opened.messages);
    await updateChip(opened).catch(() => {});
  }
  $("send").disabled = false;
}

const loading = safely(load)();

$("composer").onsubmit = safely(async (event) => {
  event.preventDefault();
  await loading;
  if ($("message").value.trim()) await send($("message").value);
});
$("model").onchange = () => {
  localStorage.setItem("model", $("model").value);
  if (chat) changed();
};
$("temporary").onchange = () => ($("temporary-hint").hidden = !$("temporary").checked);
$("chip").onclick = safely(async () => {
  await loading;
  await openChip(await started());
});
$("archive").onclick = safely(() => change({ archived: !chat.archived }));

$("send-outside").onclick = safely(async () => {
  await allowOutside(chat);
  notify("Your notes go to this model from your next message on.");
});

$("rename").onclick = () => {
  const title = element("input", { value: chat.title, maxLength: 200, autofocus: true });
  ask("Rename chat", [field("Title", title)], "Save", () => change({ title: title.value }));
};

$("delete").onclick = () => {
  const warning = element("p", {}, "Its messages go for good. Notes that came from it stay on the Memory page.");
  const remove = async () => {
    await call("DELETE", `chats/${chat.id}/`);
    location.assign("/chats/");
  };
  ask("Delete this chat?", [warning], "Delete chat", remove, "danger solid");
};
