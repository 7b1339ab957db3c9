// Keeps each tab's mazes and settings in the browser, so that a reload or a crash loses nothing.

const STORE = "tabs";
const MOST_TABS = 20;
const CONTROLS = "aside :is(select, [type=number], [name=tool]), #speed";

const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("wayout", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "key" });
  return outcomeOf(request);
}

export class Storage {
  #database = connect().catch(() => null);
  #key = `${Date.now()} ${Math.random()}`;
  #writes = 0;
  #hasFailed = false;

  /** Whether everything that was given to `write` is safely stored. */
  get isCurrent() {
    return !this.#writes && !this.#hasFailed;
  }

  /** What this tab last wrote, or else the latest work in any tab that began from the same maze. */
  async read(identity) {
    try {
      const records = await outcomeOf((await this.#database).transaction(STORE).objectStore(STORE).getAll());
      const own = records.find(({ key }) => key === sessionStorage.getItem("wayout"));
      if (own) this.#key = own.key;
      const byAge = records.toSorted((a, b) => b.time - a.time);
      const store = (await this.#database).transaction(STORE, "readwrite").objectStore(STORE);
      for (const old of byAge.slice(MOST_TABS)) if (old !== own) store.delete(old.key);
      return own ?? byAge.find((record) => record.identity === identity);
    } catch {
      return undefined; // The browser allows no storage. `isCurrent` will say so.
    }
  }

  async write(record) {
    this.#writes += 1;
    try {
      const transaction = (await this.#database).transaction(STORE, "readwrite");
      transaction.objectStore(STORE).put({ ...record, key: this.#key, time: Date.now() });
      transaction.commit();
      sessionStorage.setItem("wayout", this.#key);
      await outcomeOf(transaction);
      this.#hasFailed = false;
    } catch {
      this.#hasFailed = true;
    }
    this.#writes -= 1;
  }
}

const controls = () => [...document.querySelectorAll(CONTROLS)].filter(({ type, checked }) => type !== "radio" || checked);

export const readControls = () => Object.fromEntries(controls().map(({ id, name, value }) => [id || name, value]));

export function setControls(values) {
  for (const control of document.querySelectorAll(CONTROLS)) {
    const value = values[control.id || control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (value !== undefined) control.value = value;
  }
}
