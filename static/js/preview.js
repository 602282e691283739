// Enter confirms the mapping from a select too, where browsers would open its list.

const form = document.getElementById("mapping");

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("select")) return;
  event.preventDefault();
  form.requestSubmit();
});
