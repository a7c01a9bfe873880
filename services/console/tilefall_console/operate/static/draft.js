// A draft lives only in its page, so leaving the page asks first.

const form = document.getElementById("draft");
let unsaved = "unsaved" in form.dataset;

form.addEventListener("input", ({ target }) => {
  unsaved ||= target.name !== "bot";
  if (target.matches(".values input")) target.classList.toggle("edited", target.value !== target.defaultValue);
});
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
