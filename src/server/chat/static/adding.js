// Adding a dish to the order, after asking for its size, add-ons and quantity if it has any to choose.

import { el, fill } from "./dom.js";
import { stepperView, tagsView, warningsOf } from "./parts.js";
import { popup } from "./popup.js";
import { format, strings } from "./strings.js";
import { tap } from "./taps.js";

export const hasOptions = ({ sizes, add_ons, minimum }) => sizes.length > 0 || add_ons.length > 0 || minimum > 1;

export function add(dish) {
  if (hasOptions(dish)) popup(dish.name, (close) => optionsView(dish, close));
  else send(dish, { quantity: 1 });
}

function send({ key, name }, item) {
  tap(format(strings().taps.add, { name, quantity: item.quantity }), [{ kind: "add", item: { dish: key, ...item } }]);
}

function optionsView(dish, close) {
  const words = strings();
  const sizes = dish.sizes.map((size, at) => el("input", { type: "radio", name: "size", checked: at ? undefined : "" }));
  const addOns = dish.add_ons.map(() => el("input", { type: "checkbox" }));
  const ticked = (options, inputs) => options.filter((_, at) => inputs[at].checked).map(({ id }) => id);
  const counter = el("div", { class: "quantity", "aria-live": "polite" });
  let quantity;
  const count = (wanted) => {
    quantity = wanted;
    fill(counter, words.quantity, stepperView({ name: dish.name, quantity, least: dish.minimum, set: count }));
  };
  count(dish.minimum);
  const onclick = () => {
    close();
    send(dish, { quantity, size: ticked(dish.sizes, sizes)[0], add_ons: ticked(dish.add_ons, addOns) });
  };
  return [
    tagsView(warningsOf(dish)),
    groupView(words.size, dish.sizes, sizes),
    groupView(words.add_ons, dish.add_ons, addOns),
    counter,
    el("button", { type: "button", class: "pill solid", onclick }, words.add_to_order),
  ];
}

function groupView(legend, options, inputs) {
  const row = (option, at) =>
    el(
      "label",
      { class: "option" },
      inputs[at],
      el("span", { class: "option-name" }, option.label),
      el("span", { class: "price" }, option.price_text),
      tagsView(warningsOf(option)),
    );
  return options.length > 0 && el("fieldset", {}, el("legend", {}, legend), options.map(row));
}
