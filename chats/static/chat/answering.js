// One turn: the person's message, what memory did with it, and the streamed answer.

import { element } from "../site.js";
import { answer } from "./api.js";
import { eventCard } from "./notes.js";
import { $, button } from "./parts.js";
import { activity, add, addMessage, scrollToEnd } from "./transcript.js";

/**
 * With no `message`, the last one is answered again. Throws, leaving nothing in the transcript, if the server did not
 * take the message.
 */
export async function takeTurn(chat, message, { remember, changed, retry, askFirst }) {
  const stopper = new AbortController();
  $("stop").onclick = () => stopper.abort();
  document.querySelector(".event.failed")?.remove();
  const said = message && addMessage({ role: "user", content: message }, remember);
  let sign = activity(/^\W*(please\W+)?(remember|forget)\b/i.test(message ?? "") ? "Updating memory" : "Reading memory");
  let reply, failure, taken, done;
  let text = "";
  const question = { message, model: $("model").value || null, ask_first: askFirst };
  const settle = () => (sign.dataset.tool ? sign.classList.add("done") : sign.remove());
  scrollToEnd();
  try {
    for await (const event of answer(chat.id, question, stopper.signal)) {
      if (event.type === "turn") {
        taken = true;
        said?.update({ id: event.turn.message });
        for (const each of event.turn.events) add(eventCard(each, changed));
        if (event.turn.withheld === "unavailable") add(warning("Memory could not be loaded, so this answer goes without it."));
        sign.remove();
        sign = activity("Waiting for the model");
        changed();
      } else if (event.type === "activity") {
        settle();
        sign = activity(event.label);
        sign.dataset.tool = event.tool;
      } else if (event.type === "text") {
        settle();
        text += event.text;
        reply ??= addMessage({ role: "assistant", content: "" }, remember);
        reply.article.ariaBusy = true;
        if (event.html) reply.update({ html: event.html, content: text });
      } else if (event.type === "error") {
        failure = event.detail;
      } else if (event.type === "done") {
        done = true;
        reply?.update(event);
      }
    }
  } catch (error) {
    if (!taken) {
      said?.article.remove();
      if (!stopper.signal.aborted) throw error;
      return false;
    }
  } finally {
    settle();
    reply?.article.removeAttribute("aria-busy");
  }
  if (failure || !done) {
    const card = warning(failure ?? (stopper.signal.aborted ? "Stopped." : "The connection broke before the answer was complete."));
    card.classList.add("failed");
    card.classList.toggle("bad", !stopper.signal.aborted);
    const again = () => {
      reply?.article.remove();
      return retry();
    };
    card.append(button("Try again", again, "quiet"));
    add(card);
  }
  return true;
}

function warning(text) {
  return element("div", { className: "event bad" }, element("p", {}, text));
}
