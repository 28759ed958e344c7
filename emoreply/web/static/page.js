// Users' and models' text enters the page only as text nodes.
const $ = (selector) => document.querySelector(selector);
let latest = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function call(path, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { ...options, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Shades the post for one step of the reply or, without one, for the mean of all its steps.
function shade(cell, { post, hops }, step) {
  const lines = hops.map((steps, hop) => {
    const chosen = steps[step] ? [steps[step]] : steps;
    const weights = post.map((_, place) => chosen.reduce((sum, each) => sum + each[place], 0));
    const line = element("div", { className: "hop", lang: "zh-Hans" });
    line.dataset.number = hop + 1;
    post.forEach((token, place) => {
      line.append(element("span", {}, token || "∎"));
      line.lastChild.style.setProperty("--weight", weights[place] / Math.max(...weights));
    });
    return line;
  });
  cell.replaceChildren(...lines);
}

function row({ emotion, reply, verdict, attention, guard }) {
  const text = element("td", { className: "reply", lang: "zh-Hans" }, reply);
  if (guard) {
    const why = element("td", { className: "guard", colSpan: 2 }, `A fixed reply: ${guard.replace("_", "-")}`);
    return element("tr", {}, element("td", {}, emotion), text, why);
  }
  const looks = element("td");
  if (attention) {
    const whole = () => shade(looks, attention);
    const tokens = attention.reply.map((token, step) =>
      element("span", { onmouseenter: () => shade(looks, attention, step), onmouseleave: whole }, token));
    text.replaceChildren(reply.slice(0, reply.length - attention.reply.join("").length), ...tokens);
    whole();
  }
  const share = Math.round(100 * verdict.probabilities[verdict.emotion]);
  const className = verdict.emotion === emotion ? "" : "missed";
  const judged = element("td", { className }, `${verdict.emotion} ${share}%`);
  return element("tr", {}, element("td", {}, emotion), text, judged, looks);
}

async function answer() {
  const mine = ++latest;
  const post = ($("#post").value ||= $("#post").placeholder);
  const strength = $("#dial").hidden ? null : Number($("#strength").value);
  $("table").ariaBusy = "true";
  const { replies = [], message = "" } =
    await call("api/replies", { post, strength, attention: true }).catch((error) => error);
  if (mine !== latest) return; // a later request has overtaken this one
  $("#error").textContent = message;
  // A post that the guard answers has one reply, whatever the emotion.
  const fixed = replies.length && replies.every(({ guard, reply }) => guard && reply === replies[0].reply);
  $("tbody").replaceChildren(...(fixed ? [{ ...replies[0], emotion: "any" }] : replies).map(row));
  Object.assign($("table"), { hidden: !replies.length, ariaBusy: "false" });
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  answer();
};
$("#strength").oninput = () => ($("output").value = $("#strength").value);
$("#strength").onchange = answer;

const { model, strength } = await call("api/model");
$("#model").textContent = model;
$("#dial").hidden = strength === null;
$("output").value = $("#strength").value = strength;
