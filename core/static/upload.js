// Sends an export as the request's whole body, so that the server can read it as it arrives.

function upload(form) {
  const [file] = form.querySelector("[type=file]").files;
  const [sending, error, button] = ["[data-sending]", ".error", "button"].map((part) => form.querySelector(part));
  const [bar, status] = sending.children;

  function show(isSending, fault = "") {
    button.disabled = isSending;
    sending.hidden = !isSending;
    error.hidden = !fault;
    error.textContent = fault;
  }

  if (file.size > form.dataset.upload) {
    return show(false, "This file is larger than 1 GB. Unpack it, and choose its conversations.json.");
  }
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
  request.upload.onload = () => {
    bar.removeAttribute("value");
    status.textContent = "Checking the file…";
  };
  request.onerror = () => show(false, "The upload stopped. Check your connection, and try again.");
  request.onload = () => {
    if (request.status === 202) htmx.trigger("#conversations", "uploaded");
    else show(false, request.response?.detail ?? "The server refused the file. It may be too large for it.");
  };
  request.open("POST", form.action);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.setRequestHeader("X-CSRFToken", form.elements.csrfmiddlewaretoken.value);
  status.textContent = "Uploading…";
  show(true);
  request.send(file);
}

document.body.addEventListener("submit", (event) => {
  if (!event.target.dataset.upload) return;
  event.preventDefault();
  upload(event.target);
});
