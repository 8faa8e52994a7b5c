// Every page works without this. It only saves the round trips that a form's buttons would make.

const fragment = (address) => fetch(address, { signal: AbortSignal.timeout(30_000) })
  .then((response) => (response.ok && !response.redirected ? response.text() : null))
  .catch(() => null);

// Calls `show` with the fragment for the latest input. If that cannot be had it shows `failure`, since what was there
// is the answer to an earlier input.
function follow(source, parameters, show, delay, failure) {
  let timer, latest = 0;
  return () => {
    clearTimeout(timer);
    const turn = ++latest;
    timer = setTimeout(async () => {
      const address = new URL(source, location);
      for (const [name, value] of Object.entries(parameters())) address.searchParams.set(name, value);
      const html = await fragment(address);
      if (turn === latest) show(html ?? `<p class="notice bad">${failure}</p>`);
    }, delay);
  };
}

for (const picker of document.querySelectorAll(".picker[data-source]")) {
  const [query, find, picked, offered] = [".search input", ".search button", ".picked", ".offered"].map((part) => picker.querySelector(part));
  const search = follow(picker.dataset.source, () => ({ [query.name]: query.value }), (html) => {
    picked.append(...offered.querySelectorAll("label:has(:checked)"));
    offered.innerHTML = html;
    const there = new Set([...picked.querySelectorAll("input")].map((input) => input.value));
    for (const input of offered.querySelectorAll("input")) if (there.has(input.value)) input.closest("label").remove();
  }, 250, "The search failed. Press Find to try again.");
  const searchInstead = (event) => { event.preventDefault(); search(); };
  query.addEventListener("input", search);
  query.addEventListener("keydown", (event) => event.key === "Enter" && searchInstead(event));
  find.addEventListener("click", searchInstead);

  // Back loads the page without the choices that a search had added, so they are kept with its entry in the history.
  picker.addEventListener("change", (event) => {
    if (event.target === query) return;
    const ticked = [...picker.querySelectorAll("label :checked")].map((input) => [input.value, input.closest("label").outerHTML]);
    history.replaceState({ ...history.state, [picker.id]: ticked }, "");
  });
  addEventListener("pageshow", () => {
    if (!history.state?.[picker.id]) return;
    const ticked = new Map(history.state[picker.id]), choices = () => [...picker.querySelectorAll("label input")];
    for (const [value, html] of ticked) if (!choices().some((input) => input.value === value)) picked.insertAdjacentHTML("beforeend", html);
    for (const input of choices()) input.checked = ticked.has(input.value);
  });
}

const findings = document.querySelector("#findings [data-source]");
if (findings) {
  const fields = ["label", "chosen"].map((name) => document.getElementById(name));
  const typed = () => Object.fromEntries(fields.map((field) => [field.name, field.value]));
  const failure = "The check failed, so earlier decisions may bear on this. Press “Check earlier decisions” to try again.";
  const check = follow(findings.dataset.source, typed, (html) => { findings.innerHTML = html; }, 600, failure);
  const review = () => {
    // That nothing was found holds only for the text that was checked.
    findings.querySelector(".none")?.replaceChildren("Checking…");
    check();
  };
  for (const field of fields) field.addEventListener("input", review);
  addEventListener("pageshow", () => fields[0].value && !findings.querySelector("ul") && review());
}

// They go one at a time, since reviews that share the processor could run out of time. If one fails, its notice stays.
(async () => {
  for (const part of document.querySelectorAll(".deferred[data-source]")) {
    const html = await fragment(part.dataset.source);
    if (html) part.innerHTML = html;
  }
})();

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(event.target)) menu.open = false;
});
