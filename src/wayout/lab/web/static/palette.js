// The theme, and its colours as pixel values.

import { byId } from "./dom.js";

const NAMES = "floor wall sand swamp explored explored-swamp frontier path start exit link card ink faint".split(" ");
const SHADES = 255;
export const WALL_SHADE = SHADES;

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const mixed = (from, to, share) => from.map((value, at) => value + (to[at] - value) * share);
const pixels = (colours) => new Uint32Array(Uint8ClampedArray.from(colours.flatMap((rgb) => [...rgb, 255])).buffer);

/** Named colours, and `layers`: for unseen, frontier and explored cells, a pixel for each shade. */
function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const named = Object.fromEntries(NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  const [floor, wall, sand, swamp, explored, exploredSwamp, frontier] = NAMES.map((name) => channels(named[name]));
  const ground = Array.from({ length: SHADES }, (_, shade) => {
    const share = (2 * shade) / (SHADES - 1);
    return share < 1 ? mixed(floor, sand, share) : mixed(sand, swamp, share - 1);
  });
  const seen = ground.map((_, shade) => mixed(explored, exploredSwamp, shade / (SHADES - 1)));
  const layers = [ground, ground.map(() => frontier), seen];
  return { ...named, layers: pixels(layers.flatMap((layer) => [...layer, wall])) };
}

/** Each cell's shade, from floor through sand to swamp. */
export function shadesOf({ costs, shadeRange: [least, most] }) {
  const scale = (SHADES - 1) / (most - least || 1);
  const shades = new Uint8Array(costs.length);
  for (let cell = 0; cell < costs.length; cell++) {
    shades[cell] = costs[cell] < Infinity ? Math.min((costs[cell] - least) * scale + 0.5, SHADES - 1) : WALL_SHADE;
  }
  return shades;
}

/** Call `use(palette)` now, and whenever the system or the user changes the theme. */
export function followTheme(use) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const apply = (isDark) => {
    dataset.theme = isDark ? "dark" : "light";
    use(readPalette());
  };
  system.addEventListener("change", () => apply(system.matches));
  byId("theme").onclick = () => apply(dataset.theme !== "dark");
  apply(system.matches);
}
