// The messages, and the signs of what memory is doing.

import { element } from "../site.js";
import { $, button } from "./parts.js";

const SPEAKERS = { user: "You", assistant: "Answer" };

/** Adds a message. `remember(message, article)` is its Remember this. */
export function addMessage(message, remember) {
  const body = element("div", { className: "body", dir: "auto" });
  const article = element("article", { className: message.role, ariaLabel: SPEAKERS[message.role] ?? message.role }, body);
  const action = button("Remember this", () => remember(message, article), "quiet");
  action.onmousedown = (event) => event.preventDefault(); // keeps the selection
  const update = (changes) => {
    Object.assign(message, changes);
    following(() => {
      if (message.html) body.innerHTML = message.html; // the server has sanitised it
      else body.textContent = message.content;
      if (message.id) article.id = `message-${message.id}`;
      if (message.id && message.content && remember) article.append(action);
    });
  };
  add(article);
  update({});
  return { article, update };
}

export function activity(label) {
  return add(element("p", { className: "activity hint" }, label));
}

export function add(node) {
  $("welcome").hidden = true;
  following(() => $("transcript").append(node));
  return node;
}

export function scrollToEnd() {
  $("scroller").scrollTop = $("scroller").scrollHeight;
}

/** Makes a change, and stays at the end if the person has not scrolled up. */
function following(change) {
  const { scrollHeight, scrollTop, clientHeight } = $("scroller");
  change();
  if (scrollHeight - scrollTop - clientHeight < 80) scrollToEnd();
}
