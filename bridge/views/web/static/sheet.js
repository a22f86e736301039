// The menu or the results, over the instruments. Every word comes from the daemon.

import { html } from "./elements.js";
import { fittedContent } from "./fitting.js";

const cells = (tag, texts) => texts.map((text) => html(tag, {}, text));

function table({ headings, rows, cursor }) {
  const lines = rows.map((row, index) =>
    html("tr", { class: index === cursor ? "cursor" : "" }, ...cells("td", row)),
  );
  const heading = headings.length ? [html("tr", {}, ...cells("th", headings))] : [];
  return html("table", { class: headings.length ? "results" : "choices" }, ...heading, ...lines);
}

const paragraph = (name, text) => (text ? [html("p", { class: name }, text)] : []);

// Returns the function that shows a frame. As a lone gauge, the sheet shows how to open the menu while it is
// shut.
export function sheet(root, isAlone) {
  const content = html("div", { class: "live" });
  const box = html("div");
  root.replaceChildren(box);
  const refit = fittedContent(box, content);
  let shown = "";
  return ({ sheet, notice, guide, menu, menu_hint }) => {
    // The results must not hide the advice to set back, or a loop's departure time.
    const advice = sheet ? [!menu && guide?.text, notice].filter(Boolean).join(". ") : "";
    const wanted = JSON.stringify([sheet, advice, (sheet || isAlone) && menu_hint]);
    if (wanted === shown) return;
    shown = wanted;
    root.classList.toggle("open", Boolean(sheet) || isAlone);
    content.replaceChildren(
      ...(sheet ? [html("header", {}, html("b", {}, sheet.title), html("span", {}, sheet.place))] : []),
      ...(sheet ? [table(sheet), ...paragraph(sheet.is_problem ? "problem" : "note", sheet.note)] : []),
      ...paragraph("reason", advice),
      ...paragraph("hint", sheet || isAlone ? menu_hint : ""),
    );
    refit();
  };
}
