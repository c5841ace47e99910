// While someone writes a premise, lists the claims that may say it already.
{
  const PAUSE = 400;

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  function list(field, claims) {
    const rows = claims.map((claim) => {
      const href = `/claim?${new URLSearchParams({ id: claim.id })}`;
      const use = element("button", { type: "button", className: "plain", value: claim.id }, "Use this one");
      use.dataset.use = "";
      return element("li", {}, element("a", { href, className: "quiet", dir: "auto", target: "_blank" }, claim.text.slice(0, 240)), " ", use);
    });
    const heading = element("h3", {}, "These claims may say it already");
    field.parentElement.nextElementSibling.replaceChildren(...(rows.length ? [heading, element("ul", {}, ...rows)] : []));
  }

  async function look(field) {
    const text = field.value.trim();
    const answer = text && (await fetch(`/api/already-said?${new URLSearchParams({ text: text.slice(0, 1000) })}`));
    const claims = answer.ok ? (await answer.json()).claims : [];
    if (text === field.value.trim()) list(field, claims);
  }

  for (const field of document.querySelectorAll("[data-premise]")) {
    field.parentElement.after(element("div", { className: "said-already", ariaLive: "polite" }));
    let timer;
    field.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => look(field), PAUSE);
    });
  }

  for (const button of document.querySelectorAll("[data-use]")) button.hidden = false;
  addEventListener("click", ({ target }) => {
    if (!target.matches("[data-use]")) return;
    const { form, value } = target;
    const premise = form.querySelector("[name='with.premise']");
    const box = target.closest(".said-already");
    (box.previousElementSibling.querySelector("[data-premise]") ?? form.querySelector("[data-premise]")).value = "";
    // The preview that is shown was of the new claim, so its version must not hold this back.
    if (form.elements.previewed) form.elements.version.value = form.elements.version.value.split(".")[0];
    form.querySelector(".notices")?.remove();
    for (const shown of form.querySelectorAll(".said-already")) shown.replaceChildren();
    premise.value = value;
    premise.closest("details").open = true;
    premise.focus();
  });
}
