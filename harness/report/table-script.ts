/**
 * Sorts the subjects' tables, and unfolds the panel that a row links to. It makes the buttons itself, so that
 * a page without scripts shows none that do nothing.
 */
export const TABLE_SCRIPT = `
for (const table of document.querySelectorAll(".subjects table")) {
  const heads = [...table.tHead.rows[0].cells];
  const [body] = table.tBodies;
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const sign = { ascending: -1, descending: 1 }[head.getAttribute("aria-sort")] ?? (column === 0 ? 1 : -1);
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const order = (a, b) => {
        if (column === 0) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
        const [x, y] = [a.dataset.key, b.dataset.key];
        return (x === "") - (y === "") || sign * (x - y);
      };
      body.append(...[...body.rows].sort((a, b) => order(a.cells[column], b.cells[column])));
    });
  });
}
const unfold = (hash) => {
  const panel = document.getElementById(hash.slice(1));
  if (panel?.matches("details")) panel.open = true;
};
addEventListener("click", ({ target }) => unfold(target.closest("a")?.hash ?? ""));
unfold(location.hash);
`;
