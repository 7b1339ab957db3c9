// An exported plan for many agents: the map, a dot for each agent, and the lab's timeline.

import { byId, element } from "./dom.js";
import { scenes } from "./recording.js";
import { Timeline } from "./timeline.js";

const SHARPNESS = 2; // Canvas pixels for each pixel of the background.
const [{ title, caption, background, points, dots, agents, arrivals, radius, colours, ink }] = scenes;
const last = points.length / (2 * dots) - 1;
const image = element("img", { src: `data:image/png;base64,${background}` });
await image.decode();

const canvas = element("canvas", { width: SHARPNESS * image.width, height: SHARPNESS * image.height });
const readout = element("p", { className: "readout", role: "status" });
const context = canvas.getContext("2d");
const timeline = new Timeline(draw);
let chosen = -1;

function pointAt(dot, moment) {
  const time = Math.floor(moment);
  const [here, there] = [time, Math.min(time + 1, last)].map((each) => 2 * (each * dots + dot));
  return [0, 1].map((axis) => points[here + axis] + (moment - time) * (points[there + axis] - points[here + axis]));
}

function draw() {
  context.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(image, 0, 0);
  context.lineWidth = Math.max(radius / 8, 0.5);
  for (let dot = 0; dot < dots; dot++) {
    context.strokeStyle = context.fillStyle = colours[(dot % agents) % colours.length];
    const [x, y] = pointAt(dot, last);
    context.strokeRect(x - radius, y - radius, 2 * radius, 2 * radius);
    context.beginPath();
    context.arc(...pointAt(dot, timeline.moment), radius, 0, 2 * Math.PI);
    context.fill();
  }
  for (let dot = chosen; dot >= 0 && dot < dots; dot += agents) {
    Object.assign(context, { strokeStyle: ink, lineWidth: Math.max(radius / 3, 1.5), lineJoin: "round" });
    context.beginPath();
    for (let time = 0; time <= last; time++) context.lineTo(...pointAt(dot, time));
    context.stroke();
  }
  const arrived = arrivals.filter((time) => time <= timeline.time).length;
  const hint = chosen < 0 ? "Click an agent to see its path." : `Agent ${chosen} arrives at time ${arrivals[chosen]}.`;
  readout.textContent = `${arrived} of ${agents} have arrived. Squares are goals. ${hint}`;
}

canvas.onclick = ({ offsetX, offsetY }) => {
  const scale = Math.min(canvas.clientWidth / image.width, canvas.clientHeight / image.height);
  const x = (offsetX - canvas.clientWidth / 2) / scale + image.width / 2;
  const y = (offsetY - canvas.clientHeight / 2) / scale + image.height / 2;
  const gaps = Array.from({ length: dots }, (_, dot) => pointAt(dot, timeline.moment)).map(([a, b]) => Math.hypot(a - x, b - y));
  const nearest = gaps.reduce((best, gap, dot) => (gap < gaps[best] ? dot : best), 0);
  chosen = gaps[nearest] <= radius + 8 ? nearest % agents : -1;
  draw();
};

document.body.classList.add("plan");
byId("name").textContent = title;
byId("size").textContent = caption;
byId("panes").append(canvas, readout);
byId("scrub").ariaLabel = "Time";
byId("speed").replaceChildren(...[1, 2, 5, 15, 60].map((rate) => new Option(`${rate}/s`, `${rate}/s`, false, rate === 5)));
timeline.resize(last, false);
byId("first").click();
document.body.ariaBusy = "false";
