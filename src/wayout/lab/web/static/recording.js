// The scenes that an exported page carries inside itself.

import { byId } from "./dom.js";
import { unpack } from "./wire.js";

const text = atob(byId("recording").textContent);
const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));

export const { scenes } = unpack(await new Response(inflated).arrayBuffer());
