// The clock that all panes share. It counts expansions.

import { bindKeys, byId, formatNumber } from "./dom.js";

const SECONDS_A_RACE = 8;
const SLOWEST = 16; // Expansions per second, at normal speed.

export class Timeline {
  #moment = 0;
  #length = 0;
  #frame = null;

  constructor(onChange) {
    this.onChange = onChange;
    const step = (count) => () => this.#stopAt(this.time + count);
    const clicks = { first: step(-Infinity), back: step(-1), next: step(1), last: step(Infinity) };
    clicks.play = () => this.#setPlaying(this.#frame === null);
    for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
    bindKeys({ " ": clicks.play, ",": clicks.back, ".": clicks.next });
    byId("scrub").oninput = ({ target }) => this.#stopAt(target.valueAsNumber);
  }

  get time() {
    return Math.floor(this.#moment);
  }

  /** The time with its fraction, for things that move smoothly. */
  get moment() {
    return this.#moment;
  }

  /** Set the timeline's length in expansions. If it was at its end, it stays at the end. */
  resize(length, toTheEnd) {
    const moment = toTheEnd || this.#moment >= this.#length ? length : this.#moment;
    byId("scrub").max = this.#length = length;
    this.#moveTo(moment);
  }

  #stopAt(moment) {
    this.#setPlaying(false);
    this.#moveTo(moment);
  }

  #moveTo(moment) {
    this.#moment = Math.min(Math.max(moment, 0), this.#length);
    byId("scrub").value = this.time;
    byId("clock").textContent = `${formatNumber(this.time)} / ${formatNumber(this.#length)}`;
    this.onChange();
  }

  #setPlaying(isPlaying) {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
    byId("play").querySelector("use").setAttribute("href", isPlaying ? "#i-pause" : "#i-play");
    if (!isPlaying) return;
    if (this.#moment >= this.#length) this.#moveTo(0);
    let before;
    const tick = (now) => {
      const { value } = byId("speed");
      const rate = parseFloat(value) * (value.endsWith("/s") ? 1 : Math.max(this.#length / SECONDS_A_RACE, SLOWEST));
      this.#moveTo(this.#moment + rate * Math.min((now - (before ?? now)) / 1000, 0.25));
      before = now;
      if (this.#moment < this.#length) this.#frame = requestAnimationFrame(tick);
      else this.#setPlaying(false);
    };
    this.#frame = requestAnimationFrame(tick);
  }
}
