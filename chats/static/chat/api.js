// Remembrancer's public API, called with the browser's sign-in. Another frontend sends a Bearer token instead.

const headers = { "Content-Type": "application/json", "X-CSRFToken": document.querySelector("#chat").dataset.csrf };

async function request(method, path, body, signal) {
  let response;
  try {
    response = await fetch(`/api/v1/${path}`, { method, headers, body: JSON.stringify(body), signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server did not answer. Check your connection, and try again.");
  }
  if (response.ok) return response;
  if (response.status === 401) throw new Error("You are signed out. Sign in again in another tab, then reload.");
  const refusal = await response.json().catch(() => ({}));
  throw Object.assign(new Error(refusal.detail ?? "Something went wrong, and nothing was changed."), { refusal });
}

export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

/** The events of one answer, as they arrive. */
export async function* answer(chatId, question, signal) {
  const response = await request("POST", `chats/${chatId}/answers/`, question, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const events = (rest + read.value).split("\n\n");
    rest = events.pop();
    for (const event of events) yield JSON.parse(event.slice("data: ".length));
  }
}
